//! Links and keys in prose.
