"""One module per `mib` command, each with `add_arguments(parser)` and `run(args) -> int`."""
