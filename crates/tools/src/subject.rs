//! From a name or id to an entity.
