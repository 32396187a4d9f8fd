package dev.weft.comm.collective;

import dev.weft.datatype.Buf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One rank's part in a collective call.
///
/// @param operator a reduction's operator, if it is built in
/// @param sample a buffer whose type signature must be the same on every rank, if there is one
public record Call(
    Kind kind, int root, @Nullable Builtin operator, @Nullable Buf sample, Consumer<Wire> work) {}
