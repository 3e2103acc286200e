"""A module for each further engine, whose start() gives the variables of its test server."""
