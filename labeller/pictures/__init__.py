"""Pictures of an original's pages, for a terminal. Only the rendering process imports an imaging library."""
