//! People as sources write them.
