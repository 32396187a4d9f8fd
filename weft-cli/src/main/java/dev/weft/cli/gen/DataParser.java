package dev.weft.cli.gen;

import dev.weft.cli.support.Names;
import dev.weft.netcdf.NcVariable;
import dev.weft.netcdf.Schema;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/// Reads the rest of the text after [HeaderParser], handing on each value as it comes.
record DataParser(Lexer lexer, Numbers numbers, Schema schema) {
  void parse(Destination destination) throws IOException {
    Set<String> seen = new HashSet<>();
    while (!lexer.accept(Token.CLOSE_BRACE)) {
      if (lexer.token() != Token.WORD) {
        throw lexer.unexpected("a variable or '}'");
      }
      Name name = Name.read(lexer);
      NcVariable variable = variable(name);
      if (!seen.add(variable.name())) {
        throw name.place().error("variable '" + name.text() + "' already has its data");
      }
      new ValueList(lexer, numbers, variable, destination).parse();
    }
    if (lexer.token() != Token.END) {
      throw lexer.unexpected("nothing after the closing '}'");
    }
  }

  private NcVariable variable(Name name) throws CdlException {
    if (lexer.token() == Token.COLON) {
      throw name.place()
          .error(
              name.text().equals("group")
                  ? "'group:' needs netCDF-4, which gen cannot write"
                  : "definitions go before 'data:'");
    }
    Optional<NcVariable> variable = schema.variable(name.text());
    if (variable.isEmpty()) {
      var defined = schema.variables().stream().map(NcVariable::name).toList();
      throw name.place().error(Names.unknown("variable", name.text(), defined));
    }
    return variable.get();
  }
}
