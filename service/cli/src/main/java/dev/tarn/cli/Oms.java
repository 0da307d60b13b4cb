package dev.tarn.cli;

import picocli.CommandLine.Command;

@Command(
    name = "oms",
    description = "Work on an operational metrics store.",
    subcommands = {Refresh.class, OmsUpkeep.class, ForgetHistory.class})
final class Oms {}
