//! YAML as a tree with lines.
