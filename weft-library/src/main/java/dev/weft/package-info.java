/// The entry point: starts a program's ranks, or joins the MPI job that they are part of.
@NullMarked
package dev.weft;

import org.jspecify.annotations.NullMarked;
