"""The project's folder and database, and a store for each kind of thing that it keeps."""
