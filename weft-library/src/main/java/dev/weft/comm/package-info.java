/// Message passing: communicators, groups, requests, reductions and windows, written once for all
/// engines. Start at [dev.weft.comm.Comm].
///
/// May depend on `dev.weft.datatype`; knows nothing of files.
@NullMarked
package dev.weft.comm;

import org.jspecify.annotations.NullMarked;
