package dev.weft.cli.gen;

import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.Schema;

/// What CDL says before its data, and the format that follows from it and from the user's flags.
record Definitions(String datasetName, Schema schema, NcFormat format) {}
