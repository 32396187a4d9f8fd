package dev.weft.cli.bench;

/// A workload's three sizes. Each workload says what they mean.
record Scale(long a, long b, long c) {}
