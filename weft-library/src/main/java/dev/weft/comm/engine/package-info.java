/// The seam between message passing and the engines that carry it, and what all engines share:
/// waiting, background lanes, scratch memory and the leak report. The file layer uses [Crew].
///
/// May depend on `dev.weft.datatype` and on the exported types of `dev.weft.comm`.
@NullMarked
package dev.weft.comm.engine;

import org.jspecify.annotations.NullMarked;
