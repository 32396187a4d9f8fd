/// Parallel I/O for the JVM: datatypes, messages, parallel files and netCDF.
module dev.weft {
  requires static org.jspecify;

  exports dev.weft.netcdf;
  exports dev.weft.datatype;
  exports dev.weft.comm;
  exports dev.weft;
}
