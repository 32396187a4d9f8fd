/// Decides who moves which bytes in which round. Pure: no I/O and no messages.
@NullMarked
package dev.weft.io.plan;

import org.jspecify.annotations.NullMarked;
