"""The command. Each module imports the library inside its function, so that --help stays quick."""
