//! What people do to keep a workspace true. Each act is a recorded, attributed revision.
