package dev.weft.io;

import java.time.Duration;

/// What one rank has done to one file since it was opened.
///
/// An aggregator reads and writes for other ranks, so only sums over all ranks match the data.
///
/// @param bytesRead bytes read from the file, with gaps that were read through
/// @param bytesWritten bytes written to the file, with headers and fill values
/// @param readCalls system calls that read
/// @param writeCalls system calls that wrote
/// @param messages messages sent to other ranks
/// @param layoutBytes bytes sent to say who wants what, with the data of small calls
/// @param dataBytes bytes of data sent to or from aggregators
/// @param peakBufferBytes the most memory that one exchange of messages has needed
/// @param plan time spent deciding who moves what
/// @param exchange time spent waiting for messages of layouts and data
/// @param copy time spent gathering, scattering and converting
/// @param io time spent in system calls, and all that rank 0 does for a small ordered call
/// @param waiting time spent waiting for other ranks to arrive or to finish
/// @param bytesLogged bytes written to the burst buffer's log
/// @param peakDrainBytes the most data that went from the log to the file in one write
/// @param drain time that the burst buffer's worker spent draining, which the other times share
public record FileStatistics(
    long bytesRead,
    long bytesWritten,
    long readCalls,
    long writeCalls,
    long messages,
    long layoutBytes,
    long dataBytes,
    long peakBufferBytes,
    Duration plan,
    Duration exchange,
    Duration copy,
    Duration io,
    Duration waiting,
    long bytesLogged,
    long peakDrainBytes,
    Duration drain) {}
