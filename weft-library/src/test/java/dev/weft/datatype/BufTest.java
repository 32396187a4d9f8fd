package dev.weft.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.weft.datatype.copy.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class BufTest {
  private static String external(Buf buf) {
    return HexFormat.of().formatHex(Packing.EXTERNAL32.pack(buf));
  }

  @Test
  void everyKindOfArrayPacksBigEndian() {
    assertThat(external(Buf.of(new byte[] {0, 1, 2}, 1, 2))).isEqualTo("0102");
    assertThat(external(Buf.of(new short[] {0, 0x102}, 1, 1))).isEqualTo("0102");
    assertThat(external(Buf.of(new char[] {'a', 'b'}, 1, 1))).isEqualTo("0062");
    assertThat(external(Buf.of(new int[] {0, 0x1020304}, 1, 1))).isEqualTo("01020304");
    assertThat(external(Buf.of(new long[] {0, 0x102}, 1, 1))).isEqualTo("0000000000000102");
    assertThat(external(Buf.of(new float[] {0, 1}, 1, 1))).isEqualTo("3f800000");
    assertThat(external(Buf.of(new double[] {0, -2}, 1, 1))).isEqualTo("c000000000000000");
    assertThat(external(Buf.of(new boolean[] {true, false, true}, 1, 2))).isEqualTo("0001");
    assertThat(external(Buf.of(ByteBuffer.wrap(new byte[] {1, 2, 3, 4}, 1, 2)))).isEqualTo("0203");
  }

  @Test
  void booleansTakeLayoutsAndAnyByteButZeroIsTrue() {
    var flags = new boolean[6];
    Datatype scattered = Datatype.indexed(new long[] {2, 1}, new long[] {4, 1}, Datatype.BOOLEAN);
    Packing.NATIVE.unpack(new byte[] {0, 2, 1}, Buf.of(flags, 0, 1, scattered));
    assertThat(flags).containsExactly(false, true, false, false, false, true);
    assertThatIllegalArgumentException().isThrownBy(() -> Buf.of(flags, 0, 1, Datatype.INT));
  }

  @Test
  void displacementsMayBeNegativeWithinTheMemory() {
    Datatype backwards = Datatype.vector(3, 1, -1, Datatype.BYTE);
    assertThat(external(Buf.of(new byte[] {1, 2, 3}, 2, 1, backwards))).isEqualTo("030201");
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Buf.of(new byte[3], 1, 1, backwards))
        .withMessage(
            "1 of vector(3, 1, -1, BYTE) at byte 1 reach from byte -1 to 2, but the memory has 3 bytes");
  }

  @Test
  void onlyTheDataMustFitNotTheExtent() {
    Datatype spaced = Datatype.INT.resized(0, 8);
    assertThat(Buf.of(new int[5], 0, 3, spaced).byteSize()).isEqualTo(12);
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Buf.of(new int[4], 0, 3, spaced));
  }

  @Test
  void rangesOutsideTheMemoryAreRefused() {
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Buf.of(new float[4], 3, 2));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Buf.of(new float[4], -1, 0));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Buf.of(new float[4], 5, 0));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Buf.of(new float[4], 0, -1));
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Buf.of(MemorySegment.NULL, 1, Datatype.INT));
    assertThat(Buf.of(new float[4], 4, 0).byteSize()).isZero();
  }

  @Test
  void aSliceTakesWholeItems() {
    Buf odd = Buf.of(new byte[] {0, 1, 2, 3, 4, 5}, 1, 3, Datatype.BYTE.resized(0, 2));
    assertThat(external(odd.slice(1, 2))).isEqualTo("0305");
    assertThat(external(odd.slice(3, 0))).isEmpty();
    assertThatIndexOutOfBoundsException().isThrownBy(() -> odd.slice(2, 2));
  }

  @Test
  void packedDataFollowsOnAndIsNeverCutShort() {
    var bytes = new byte[7];
    MemorySegment packed = MemorySegment.ofArray(bytes);
    long position = Packing.EXTERNAL32.pack(Buf.of(new short[] {7}), packed, 0);
    assertThat(Packing.EXTERNAL32.pack(Buf.of(new int[] {9}), packed, position)).isEqualTo(6);
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Packing.NATIVE.pack(Buf.of(new short[] {-1}), packed, 6));
    assertThat(bytes).containsExactly(0, 7, 0, 0, 0, 9, 0);
    var value = new int[1];
    assertThat(Packing.EXTERNAL32.unpack(packed, 2, Buf.of(value))).isEqualTo(6);
    assertThat(value).containsExactly(9);
  }

  @Test
  void aRegionKnowsWhatMayBeDoneWithItsMemory() {
    try (var confined = Arena.ofConfined()) {
      MemorySegment memory = confined.allocate(16);
      Region region = Region.of(Buf.of(memory.asReadOnly(), 4, 2, Datatype.INT));
      assertThat(region.reachableFromAnyThread()).isFalse();
      assertThat(region.writable()).isFalse();
      assertThat(region.contiguousNative().address()).isEqualTo(memory.address() + 4);
    }
    Region heap = Region.of(Buf.of(new boolean[2]));
    assertThat(heap.reachableFromAnyThread()).isTrue();
    assertThat(heap.writable()).isTrue();
    assertThat(heap.contiguousNative()).isNull();
  }
}
