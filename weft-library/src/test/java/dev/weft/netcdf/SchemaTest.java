package dev.weft.netcdf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.netcdf.format.SchemaDifference;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest {
  private static Schema.Builder sample() {
    return Schema.builder()
        .unlimited("time")
        .dimension("x", 3)
        .variable("a", NcType.SHORT, "time", "x")
        .variable("b", NcType.FLOAT, "x")
        .attribute("a", "units", "K")
        .attribute("a", "scale", 0.5f)
        .globalAttribute("title", "sample");
  }

  private static void refuses(Consumer<Schema.Builder> change, String... words) {
    Schema.Builder builder = sample();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> change.accept(builder))
        .withMessageContainingAll(words);
    assertThat(builder.build()).isEqualTo(sample().build());
  }

  @Test
  void brokenRulesAreNamedAndChangeNothing() {
    refuses(b -> b.dimension("x", 1), "'x'", "already");
    refuses(b -> b.dimension("y", 0), "'y'", "length 0");
    refuses(b -> b.unlimited("step"), "'step'", "'time'");
    refuses(b -> b.variable("c", NcType.INT, "x", "time"), "'c'", "must come first");
    refuses(b -> b.variable("c", NcType.INT, "y"), "'c'", "'y'");
    refuses(b -> b.variable("c", NcType.INT, new String[1025]), "1025", "1024");
    refuses(b -> b.attribute("c", "units", "K"), "'c'", "not defined");
    refuses(b -> b.renameVariable("a", "b"), "'b'", "already");
    refuses(b -> b.removeDimension("x"), "'x'", "uses it");
    refuses(b -> b.removeAttribute("b", "units"), "'b'", "'units'");
    refuses(b -> b.dimension("é".repeat(129), 1), "258", "256");
    refuses(b -> b.attribute("a", "_FillValue", 1, 2), "'a'", "2 elements");
    refuses(b -> b.attribute("a", "_FillValue", 40000), "'a'", "40000", "short");
    refuses(b -> b.renameAttribute("a", "scale", "_FillValue"), "0.5", "short");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a/b", "a ", " a", "-a", "a\tb", "a\u007f", "a\ud800"})
  void illegalNamesNeedVerbatim(String name) {
    refuses(b -> b.variable(name, NcType.INT), "variable name");
    assertThat(sample().verbatim().variable(name, NcType.INT).build().variable(name)).isPresent();
  }

  @Test
  void namesAreNormalisedWhenDefinedAndWhenLookedUp() {
    String decomposed = "e\u0301";
    Schema schema = Schema.builder().dimension(decomposed, 2).variable("é", NcType.INT).build();
    assertThat(schema.dimensions().getFirst().name()).isEqualTo("é");
    assertThat(schema.variable(decomposed)).isPresent();
  }

  @Test
  void fillValueTakesTheTypeOfItsVariable() {
    Schema schema =
        sample()
            .attribute("a", "_FillValue", -99)
            .variable("u", NcType.UBYTE)
            .attribute("u", "_FillValue", 250)
            .verbatim()
            .attribute("b", "_FillValue", 1.0)
            .build();
    assertThat(schema.variables())
        .map(NcVariable::fillBits)
        .containsExactly(0xFF9DL, NcType.FLOAT.defaultFillBits(), 250L);
  }

  @Test
  void renamedAndReplacedThingsKeepTheirPlaces() {
    Schema before = sample().build();
    Schema after =
        before.toBuilder()
            .renameDimension("time", "t")
            .renameVariable("a", "z")
            .attribute("z", "units", "C")
            .renameAttribute("z", "units", "unit")
            .build();
    assertThat(after.variables())
        .map(Object::toString)
        .containsExactly("short z(t, x)", "float b(x)");
    assertThat(after.variables().getFirst().attributes())
        .containsExactly(NcAttribute.of("unit", "C"), NcAttribute.of("scale", 0.5f));
    assertThat(before).isEqualTo(sample().build()).hasSameHashCodeAs(sample().build());
  }

  @Test
  void manyVariablesAreFoundAfterRemovalsAndRenames() {
    Schema.Builder builder = Schema.builder();
    for (int i = 0; i < 100_000; i++) {
      builder.variable("v" + i, NcType.INT);
    }
    for (int i = 0; i < 100_000; i += 2) {
      builder.removeVariable("v" + i).renameVariable("v" + (i + 1), "v" + i);
    }
    Schema schema = builder.build();
    assertThat(schema.variables()).hasSize(50_000);
    assertThat(List.of("v0", "v1", "v99998"))
        .map(schema::variableIndex)
        .containsExactly(0, -1, 49_999);
  }

  @Test
  void originsFollowRenamesButNotRedefinitions() {
    Schema before = sample().build();
    Schema swapped =
        before.toBuilder().renameVariable("a", "t").renameVariable("b", "a").build().toBuilder()
            .renameVariable("t", "b")
            .build();
    assertThat(swapped.originsIn(before)).containsExactly(0, 1);
    Schema again = before.toBuilder().removeVariable("a").variable("a", NcType.INT).build();
    assertThat(again.originsIn(before)).containsExactly(1, -1);
    assertThat(sample().variable("c", NcType.INT).build().originsIn(before))
        .containsExactly(0, 1, -1);
    // A file that is opened again has a schema with no past.
    Schema reopened = sample().build();
    Schema backup = before.toBuilder().renameVariable("a", "old").variable("a", NcType.INT).build();
    for (Schema unclear : List.of(swapped, again, backup)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> unclear.originsIn(reopened))
          .withMessageContaining("more than one variable called");
    }
  }

  @Test
  void onlyRemovingAVariableLosesItsData() {
    Schema base = sample().build();
    Schema before = base.toBuilder().variable("g", NcType.INT).build();
    Schema sibling = base.toBuilder().variable("g", NcType.INT).build();
    assertThat(sibling.originsIn(before)).containsExactly(0, 1, 2);
    Schema removedLongAgo = sibling.toBuilder().removeVariable("g").build();
    for (Schema lacking : List.of(base, sample().build(), removedLongAgo)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> lacking.originsIn(before))
          .withMessageContaining("lacks variable 'g'");
    }
  }

  @Test
  void aByteIsTheFillValueOfUnsignedOnesBitForBit() {
    Schema schema =
        Schema.builder()
            .variable("u", NcType.UBYTE)
            .attribute("u", "_FillValue", (byte) 200)
            .build();
    assertThat(schema.variables().getFirst().attributes().getFirst().doubles())
        .containsExactly(200);
  }

  @Test
  void differencesAreShownInWords() {
    Schema schema = sample().build();
    assertThat(SchemaDifference.describe(schema, sample().build())).isEmpty();
    Schema other = sample().attribute("a", "units", "C").dimension("y", 2).noFill("b").build();
    assertThat(SchemaDifference.describe(schema, other))
        .isEqualTo(
            "dimension 2 is missing against [y = 2]; variable 'a': attribute 0 is [units = \"K\"]"
                + " against [units = \"C\"]; variable 'b' is [fill] against [no fill]");
  }

  @Test
  void attributesKeepBytesAndConvertNumbers() {
    byte[] latin1 = {'a', (byte) 0xB0, 0};
    NcAttribute text = NcAttribute.ofBytes("t", NcType.CHAR, latin1);
    assertThat(text.bytes()).isEqualTo(latin1);
    assertThat(text.text()).isEqualTo("a\ufffd");
    assertThat(NcAttribute.of("s", (short) -2, (short) 3).bytes()).containsExactly(-1, -2, 0, 3);
    byte[] ones = NcAttribute.of("l", -1L).bytes();
    assertThat(NcAttribute.ofBytes("u", NcType.UINT64, ones).doubles()).containsExactly(0x1p64);
    assertThat(NcAttribute.ofBytes("u", NcType.UINT, ones).longs()).containsOnly(0xFFFF_FFFFL);
    assertThat(NcAttribute.of("d", 0x1p63).as(NcType.UINT64).longs())
        .containsExactly(Long.MIN_VALUE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NcAttribute.of("d", 0x1p63).as(NcType.INT64));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NcAttribute.of("l", -1).as(NcType.UINT64));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NcAttribute.of("d", 1e300).as(NcType.FLOAT));
  }
}
