package dev.weft.cli.gen;

import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads the values of an attribute, from after the `=` to after the `;`.
record AttributeParser(Lexer lexer, Numbers numbers) {
  /// Numbers of several types take the last of them in this list.
  private static final List<NcType> WIDENING =
      List.of(
          NcType.BYTE,
          NcType.UBYTE,
          NcType.SHORT,
          NcType.USHORT,
          NcType.INT,
          NcType.UINT,
          NcType.INT64,
          NcType.UINT64,
          NcType.FLOAT,
          NcType.DOUBLE);

  /// Reads the attribute that is named at `place`. Without a `declared` type, its values decide.
  NcAttribute parse(String name, @Nullable NcType declared, Place place) throws IOException {
    if (lexer.accept(Token.SEMICOLON)) {
      return NcAttribute.ofBytes(name, declared == null ? NcType.CHAR : declared, new byte[0]);
    }
    boolean isText = declared == null ? lexer.token() == Token.STRING : declared == NcType.CHAR;
    NcAttribute attribute = isText ? text(name) : numeric(name, declared, place);
    lexer.endList();
    return attribute;
  }

  private NcAttribute text(String name) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    do {
      if (lexer.token() == Token.STRING) {
        for (int c = lexer.stringByte(); c != Lexer.END_OF_STRING; c = lexer.stringByte()) {
          bytes.write(c);
        }
      } else {
        bytes.write(numbers.character(owner(name)));
      }
      lexer.advance();
    } while (lexer.accept(Token.COMMA));
    if (bytes.size() == 0) {
      bytes.write(0); // as ncgen does, and so that "" can be the fill value of text
    }
    return NcAttribute.ofBytes(name, NcType.CHAR, bytes.toByteArray());
  }

  private NcAttribute numeric(String name, @Nullable NcType declared, Place place)
      throws IOException {
    List<Constant> values = new ArrayList<>();
    do {
      values.add(numbers.current().copy());
      lexer.advance();
    } while (lexer.accept(Token.COMMA));

    NcType type = declared == null ? commonType(values) : declared;
    String owner = owner(name);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (Constant value : values) {
      long bits = numbers.bits(value, type, owner, () -> place);
      for (int i = type.size() - 1; i >= 0; i--) {
        bytes.write((int) (bits >>> (i * Byte.SIZE)));
      }
    }
    return NcAttribute.ofBytes(name, type, bytes.toByteArray());
  }

  /// The widest of the values' types, or the signed one after it if a signed value is negative.
  private static NcType commonType(List<Constant> values) {
    int widest = 0;
    boolean needsSign = false;
    for (Constant value : values) {
      widest = Math.max(widest, WIDENING.indexOf(value.type()));
      needsSign |= value.isBelowZero() && !value.type().isUnsigned();
    }
    NcType type = WIDENING.get(widest);
    if (!needsSign || !type.isUnsigned()) {
      return type;
    }
    return type == NcType.UINT64 ? NcType.INT64 : WIDENING.get(widest + 1);
  }

  private static String owner(String name) {
    return "attribute '" + name + "'";
  }
}
