"""The Textual app: screens lay out widgets and forward keys."""

import os

# Under the kitty keyboard protocol, an input method's longer commits arrive garbled.
# Textual reads this when it is imported.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
