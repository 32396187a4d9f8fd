package dev.weft.datatype;

import static dev.weft.datatype.Datatype.BYTE;
import static dev.weft.datatype.Datatype.INT;
import static dev.weft.datatype.Datatype.MAX_NESTING;
import static dev.weft.datatype.Datatype.SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.datatype.copy.Mover;
import dev.weft.datatype.copy.Region;
import dev.weft.datatype.layout.Layout;
import dev.weft.datatype.layout.LayoutCodec;
import dev.weft.datatype.type.Types;
import dev.weft.testing.Outside;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/// Huge, deep and countless datatypes, in a JVM with a 64 MiB heap.
class LimitsTest {
  @Test
  void theLimitsHoldInASmallHeap() {
    Outside.run(
            Duration.ofSeconds(100), Outside.java(SmallHeap.class, "-Xmx64m", "-XX:+UseSerialGC"))
        .succeeded();
  }

  static final class SmallHeap {
    private SmallHeap() {}

    static void main() {
      hugeBlocksMerge();
      aBillionBlocksStayCompact();
      theDeepestTypeWorks();
      deeperTypesAreRefused();
      tenMillionTypesLeaveNothingBehind();
    }

    private static void hugeBlocksMerge() {
      long half = 1_500_000_000;
      Datatype joined = Datatype.hindexed(new long[] {half, half}, new long[] {0, half}, BYTE);
      assertThat(joined.size()).isEqualTo(joined.extent()).isEqualTo(3_000_000_000L);
    }

    private static void aBillionBlocksStayCompact() {
      Layout view = Types.layout(Datatype.vector(1_000_000_000, 1, 2, BYTE));
      var file = new byte[6];
      Region target = Region.of(MemorySegment.ofArray(file), 0, view);
      Mover.forThisThread().copy(Region.of(Buf.of(new byte[] {1, 2, 3})), 0, target, 0, 3);
      assertThat(file).containsExactly(1, 0, 2, 0, 3, 0);
      assertThat(view.offsetAt(999_999_999)).isEqualTo(1_999_999_998);
    }

    /// No level of this can be merged with the next.
    private static Datatype nested(int depth) {
      Datatype type = BYTE;
      Datatype shorts = Datatype.vector(2, 1, 2, SHORT);
      for (int level = 2; level <= depth; level++) {
        type = Datatype.struct(new long[] {1, 1}, new long[] {0, 8}, new Datatype[] {shorts, type});
      }
      return type;
    }

    private static void theDeepestTypeWorks() {
      Datatype type = nested(MAX_NESTING);
      assertThat(type).isEqualTo(nested(MAX_NESTING)).asString().hasSizeLessThan(1000);
      var memory = new byte[(int) type.extent()];
      memory[(int) type.trueUpperBound() - 1] = 7;
      assertThat(Packing.EXTERNAL32.pack(Buf.of(memory, 0, 1, type))).endsWith(0, 7);
      assertThat(Types.fingerprint(type, type.size())).isNotZero();
      var wire = ByteBuffer.allocate(LayoutCodec.bytes(Types.layout(type)));
      LayoutCodec.write(Types.layout(type), wire);
      assertThat(LayoutCodec.read(wire.flip())).isEqualTo(Types.layout(type));
    }

    private static void deeperTypesAreRefused() {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> nested(Integer.MAX_VALUE - 1))
          .withMessage("struct: the datatype would be nested 501 deep, but the limit is 500");
      MemoryLayout layout = ValueLayout.JAVA_INT;
      for (int level = 0; level < 100_000; level++) {
        layout = MemoryLayout.structLayout(layout);
      }
      MemoryLayout deep = layout;
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Datatype.of(deep))
          .withMessageContaining("500");
    }

    private static void tenMillionTypesLeaveNothingBehind() {
      makeAndUse(0, 500_000);
      long heap = heapInUse();
      long nativeMemory = nativeMemoryInUse();
      long classes = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
      makeAndUse(500_000, 10_500_000);
      assertThat(ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount())
          .isLessThan(classes + 10);
      assertThat(nativeMemoryInUse()).isEqualTo(nativeMemory);
      assertThat(heapInUse()).isLessThan(heap + (256 << 10));
    }

    /// Every type differs from every other.
    private static void makeAndUse(int first, int end) {
      var memory = new int[256];
      MemorySegment packed = MemorySegment.ofArray(new byte[64]);
      for (int i = first; i < end; i++) {
        Datatype type =
            i % 2 == 0
                ? Datatype.vector(2, 1 + i % 3, 4 + i % 97, INT)
                : Datatype.indexedBlock(1, new long[] {i % 251, i % 13, i % 101}, INT);
        Packing.EXTERNAL32.pack(Buf.of(memory, 0, 1, type.resized(0, i)), packed, 0);
      }
    }

    private static long heapInUse() {
      System.gc();
      return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /// The memory of automatic arenas, which are the only ones that datatypes use, counts here.
    private static long nativeMemoryInUse() {
      return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
          .mapToLong(BufferPoolMXBean::getMemoryUsed)
          .sum();
    }
  }
}
