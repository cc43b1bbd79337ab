"""The full screen: a lobby, the tables, and replays."""

import os
import sys

# Read as Textual is imported. Asked for that keyboard protocol, a terminal sends an input method's words in
# sequences that Textual gives up on. So neither driver asks. Keys that come in it all the same are read by
# posix_driver.py, and on Windows by Textual, which with this switch on would take them for digits.
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "0" if sys.platform == "win32" else "1"
