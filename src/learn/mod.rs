//! Finds the rule behind a change, from old and new texts. It touches no file.
