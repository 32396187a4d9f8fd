package dev.weft.cli.gen;

import dev.weft.cli.support.Names;
import dev.weft.netcdf.NcAttribute;
import dev.weft.netcdf.NcFormat;
import dev.weft.netcdf.NcType;
import dev.weft.netcdf.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Reads CDL up to its data, or up to its closing brace if it has none.
///
/// No word is reserved: the tokens after a statement's first word say what that word is.
final class HeaderParser {
  private static final Set<String> SECTIONS =
      Set.of("dimensions", "variables", "data", "types", "group");

  /// Facts about the netCDF-4 file that the text came from, which the new file must not claim.
  private static final Set<String> PROVENANCE =
      Set.of("_NCProperties", "_IsNetcdf4", "_SuperblockVersion");

  private static final Map<String, NcType> TYPES = typesByName();

  private final Lexer lexer;
  private final AttributeParser attributes;
  private final FormatChoice format;
  private final Schema.Builder schema = Schema.builder();
  private final Set<String> dimensions = new LinkedHashSet<>();
  private final Map<String, NcType> variables = new LinkedHashMap<>();
  private String section = "";

  HeaderParser(Lexer lexer, Numbers numbers, @Nullable NcFormat flagged) {
    this.lexer = lexer;
    attributes = new AttributeParser(lexer, numbers);
    format = new FormatChoice(flagged);
  }

  Definitions parse() throws IOException {
    String name = lexer.opening();
    while (lexer.token() != Token.CLOSE_BRACE && !section.equals("data")) {
      if (lexer.accept(Token.COLON)) {
        attribute(null, null);
      } else if (lexer.token() == Token.WORD || lexer.token() == Token.CONSTANT) {
        statement(Name.read(lexer));
      } else {
        throw lexer.unexpected("a definition or '}'");
      }
    }
    return new Definitions(name, schema.build(), format.decide());
  }

  private void statement(Name first) throws IOException {
    switch (lexer.token()) {
      case EQUALS -> dimensions(first);
      case COLON -> afterColon(first);
      case WORD, CONSTANT -> {
        NcType type = type(first);
        Name second = Name.read(lexer);
        if (lexer.accept(Token.COLON)) {
          attribute(second, type);
        } else {
          requireSection("variables", first);
          variables(type, second);
        }
      }
      default -> throw lexer.unexpected("'=', ':' or a name after '" + first.text() + "'");
    }
  }

  /// Tells `data:` from `data :units` and `data:units`, and `int :count` from `int:count`, in a
  /// text that has variables with such names.
  private void afterColon(Name first) throws IOException {
    boolean spaceBefore = lexer.spaced();
    lexer.advance();
    boolean isVariable = variables.containsKey(first.text());
    boolean attributeFollows =
        lexer.token() == Token.WORD && !lexer.spaced() && !variables.containsKey(lexer.word());
    if (SECTIONS.contains(first.text()) && !(isVariable && (spaceBefore || attributeFollows))) {
      if (first.text().equals("types") || first.text().equals("group")) {
        throw first.place().error("'" + first.text() + ":' needs netCDF-4, which gen cannot write");
      }
      section = first.text();
    } else if (isType(first.text()) && (spaceBefore || !isVariable)) {
      attribute(null, type(first));
    } else {
      attribute(first, null);
    }
  }

  private void dimensions(Name first) throws IOException {
    requireSection("dimensions", first);
    dimension(first);
    while (lexer.accept(Token.COMMA)) {
      dimension(Name.read(lexer));
    }
    lexer.endList();
  }

  private void dimension(Name name) throws IOException {
    lexer.expect(Token.EQUALS);
    long length = dimensionLength();
    if (length == 0) {
      name.place().attempt(() -> schema.unlimited(name.text()));
    } else {
      name.place().attempt(() -> schema.dimension(name.text(), length));
    }
    dimensions.add(name.text());
    lexer.advance();
  }

  /// The length that the current token gives, where 0 means unlimited.
  private long dimensionLength() throws CdlException {
    if (lexer.token() == Token.WORD && lexer.word().equalsIgnoreCase("unlimited")) {
      return 0;
    }
    if (lexer.token() != Token.CONSTANT) {
      throw lexer.unexpected("a length or UNLIMITED");
    }
    Constant length = lexer.constant();
    if (length.isReal() || !length.fits(NcType.INT64) || length.bits(NcType.INT64) < 0) {
      throw lexer.place().error(length + " is not a length from 1 to " + Long.MAX_VALUE);
    }
    return length.bits(NcType.INT64);
  }

  private void variables(NcType type, Name first) throws IOException {
    variable(type, first);
    while (lexer.accept(Token.COMMA)) {
      variable(type, Name.read(lexer));
    }
    lexer.endList();
  }

  private void variable(NcType type, Name name) throws IOException {
    List<String> shape = new ArrayList<>();
    if (lexer.accept(Token.OPEN_PARENTHESIS)) {
      do {
        shape.add(known("dimension", Name.read(lexer), dimensions));
      } while (lexer.accept(Token.COMMA));
      lexer.expect(Token.CLOSE_PARENTHESIS);
    }
    name.place().attempt(() -> schema.variable(name.text(), type, shape.toArray(String[]::new)));
    variables.put(name.text(), type);
    format.use(type, name.place());
  }

  /// Reads an attribute from its name on. A global one has no `owner`.
  private void attribute(@Nullable Name owner, @Nullable NcType declared) throws IOException {
    String variable = owner == null ? null : known("variable", owner, variables.keySet());
    Name name = Name.read(lexer);
    lexer.expect(Token.EQUALS);
    boolean isFill = variable != null && name.text().equals("_FillValue");
    NcAttribute attribute =
        attributes.parse(name.text(), isFill ? variables.get(variable) : declared, name.place());

    boolean isText = attribute.type() == NcType.CHAR;
    if (variable != null && name.text().equals("_NoFill")) {
      if (isTrue(attribute)) {
        schema.noFill(variable);
      }
    } else if (variable != null) {
      name.place().attempt(() -> schema.attribute(variable, attribute));
      format.use(attribute.type(), name.place());
    } else if (name.text().equals("_Format") && isText) {
      format.declare(attribute.text(), name.place());
    } else if (!PROVENANCE.contains(name.text())) {
      name.place().attempt(() -> schema.globalAttribute(attribute));
      format.use(attribute.type(), name.place());
    }
  }

  private static boolean isTrue(NcAttribute flag) {
    return flag.type() == NcType.CHAR
        ? flag.text().equalsIgnoreCase("true") || flag.text().equals("1")
        : flag.length() > 0 && flag.doubles()[0] != 0;
  }

  private void requireSection(String needed, Name start) throws CdlException {
    if (!section.equals(needed)) {
      String hint = needed.equals("dimensions") ? "; values go after 'data:'" : "";
      throw start.place().error("%s are defined only after '%1$s:'%s".formatted(needed, hint));
    }
  }

  private static String known(String kind, Name name, Collection<String> defined)
      throws CdlException {
    if (!defined.contains(name.text())) {
      throw name.place().error(Names.unknown(kind, name.text(), defined));
    }
    return name.text();
  }

  private static boolean isType(String word) {
    return TYPES.containsKey(word) || word.equals("string");
  }

  private static NcType type(Name name) throws CdlException {
    NcType type = TYPES.get(name.text());
    if (type != null) {
      return type;
    }
    throw name.place()
        .error(
            name.text().equals("string")
                ? "the type string needs netCDF-4, which gen cannot write; use char"
                : Names.unknown("type", name.text(), TYPES.keySet()));
  }

  private static Map<String, NcType> typesByName() {
    Map<String, NcType> types = new LinkedHashMap<>();
    for (NcType type : NcType.values()) {
      types.put(type.cdlName(), type);
    }
    types.put("long", NcType.INT);
    types.put("integer", NcType.INT);
    types.put("real", NcType.FLOAT);
    types.put("ulong", NcType.UINT);
    types.put("uinteger", NcType.UINT);
    Map.copyOf(types).forEach((name, type) -> types.put(name.toUpperCase(Locale.ROOT), type));
    return types;
  }
}
