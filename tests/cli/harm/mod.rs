//! Changes that would break or weaken a test are not made, and what stays is named.
