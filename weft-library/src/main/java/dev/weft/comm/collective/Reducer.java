package dev.weft.comm.collective;

import dev.weft.comm.Op;

/// An operator, made ready for one datatype.
///
/// @param unit the data bytes of what it combines: an element or an item
public record Reducer(long unit, Op.Combiner combiner) {}
