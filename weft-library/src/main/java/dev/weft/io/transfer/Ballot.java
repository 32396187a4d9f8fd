package dev.weft.io.transfer;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// A kind of value that ranks can agree on: how two of them combine, and how one travels.
public interface Ballot<T> {
  /// Keeps the value of the lowest rank.
  Ballot<byte[]> FIRST =
      new Ballot<>() {
        @Override
        public byte[] merge(byte[] lower, byte[] higher) {
          return lower;
        }

        @Override
        public void write(byte[] value, Wire out) {
          out.putBytes(value);
        }

        @Override
        public byte[] read(ByteBuffer in) {
          return Wire.getBytes(in);
        }
      };

  /// Keeps every rank's values, in rank order. The lists must be mutable.
  Ballot<List<byte[]>> ALL =
      new Ballot<>() {
        @Override
        public List<byte[]> merge(List<byte[]> lower, List<byte[]> higher) {
          lower.addAll(higher);
          return lower;
        }

        @Override
        public void write(List<byte[]> values, Wire out) {
          out.room(Integer.BYTES).putInt(values.size());
          values.forEach(out::putBytes);
        }

        @Override
        public List<byte[]> read(ByteBuffer in) {
          List<byte[]> values = new ArrayList<>();
          for (int left = in.getInt(); left > 0; left--) {
            values.add(Wire.getBytes(in));
          }
          return values;
        }
      };

  /// Keeps the greatest at each index. Lower ranks may have more values than higher ones.
  Ballot<long[]> MAX =
      new Ballot<>() {
        @Override
        public long[] merge(long[] lower, long[] higher) {
          for (int i = 0; i < higher.length; i++) {
            lower[i] = Math.max(lower[i], higher[i]);
          }
          return lower;
        }

        @Override
        public void write(long[] values, Wire out) {
          out.putLongs(values, values.length);
        }

        @Override
        public long[] read(ByteBuffer in) {
          return Wire.getLongs(in);
        }
      };

  /// Combines the value of some ranks with that of the ranks just above them. May reuse `lower`.
  T merge(T lower, T higher);

  void write(T value, Wire out);

  T read(ByteBuffer in);
}
