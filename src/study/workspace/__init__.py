"""What a learner can do, written once for the app and the command line."""
