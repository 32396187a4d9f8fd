package dev.weft.comm.engine;

/// A received message: the first `length` of `bytes`, valid until the channel's next receive.
@SuppressWarnings("ArrayRecordComponent") // A view of a buffer, never compared.
public record Envelope(int source, byte[] bytes, int length) {}
