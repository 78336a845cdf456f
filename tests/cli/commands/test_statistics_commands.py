def test_different_mistakes_that_were_stored_under_one_id_are_kept_apart(study, backup_of):
    said = {"ridge": "The penalty is subtracted.", "decision": "The cost is added."}
    attempt = {"type": "attempt", "at": "2026-10-12T09:00:00Z", "code": "", "passed": False}
    attempt |= {"seed": 1, "mistakes": ["sign-flipped"]}
    attempts = [attempt | {"id": id, "item": id, "diagnosis": [text]} for id, text in said.items()]
    study("import", backup_of(*attempts))
    mistakes = study("stats", "--json").json["mistakes"]
    assert {each["exercises"][0]: each["message"] for each in mistakes} == said
