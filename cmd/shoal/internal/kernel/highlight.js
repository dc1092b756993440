// A JupyterLab 4 extension that adds the editor language "shoal", in which each statement is coloured as SQL or as Go.
// It is written as the module that JupyterLab loads, so it needs no build step and no Node.js.

/**
 * @typedef {object} Stream The part of CodeMirror's StringStream that is used here. It reads one line.
 * @property {() => boolean} sol
 * @property {() => boolean} eatSpace
 * @property {() => void} skipToEnd
 * @property {() => string | undefined} next
 * @property {(pattern: RegExp, consume?: boolean) => RegExpMatchArray | null} match
 *
 * @typedef {object} State
 * @property {"sql" | "go" | null} language Null between statements.
 * @property {number} depth Of Go's brackets.
 * @property {boolean} continues The last token, such as a dot, carries a Go statement on to the next line.
 * @property {{ end: RegExp, style: string } | null} open The comment or string that the line starts within.
 *
 * @typedef {Record<string, Record<string, { get: () => Promise<() => any> }>>} SharedPackages By name and version.
 */
(() => {
  /** @type {{ statement: string[], sql: string[] }} The installer fills these in. */
  const keywords = { statement: [], sql: [] };
  const goKeywords = `break case chan const continue default defer else fallthrough for func go goto if import interface map
    package range return select struct switch type var nil true false`.split(/\s+/);

  /** @type {Record<"sql" | "go", [start: RegExp, end: RegExp, style: string][]>} */
  const enclosures = {
    sql: [
      [/^\/\*/, /^.*?\*\//, "comment"],
      [/^'/, /^(?:[^'\\]|\\.)*'/, "string"],
      [/^"/, /^(?:[^"\\]|\\.)*"/, "string"],
      [/^`/, /^[^`]*`/, "string"],
    ],
    go: [
      [/^\/\*/, /^.*?\*\//, "comment"],
      [/^'/, /^(?:[^'\\]|\\.)*'?/, "string"],
      [/^"/, /^(?:[^"\\]|\\.)*"?/, "string"],
      [/^`/, /^[^`]*`/, "string"],
    ],
  };

  /**
   * A statement is SQL if it starts with one of SQL's keywords, unless that is used as a Go name, as in values := 1.
   * @param {Stream} stream
   * @returns {"sql" | "go"}
   */
  function languageOf(stream) {
    const start = stream.match(/^[(\s]*(\w+)(?![\w.(]|\s*(?::=|\+=|[=,[{]))/, false);
    return start && keywords.statement.includes(start[1].toUpperCase()) ? "sql" : "go";
  }

  /**
   * Reads one token, and returns its style.
   * @param {Stream} stream
   * @param {State} state
   * @returns {string | null}
   */
  function token(stream, state) {
    if (state.open) {
      const { end, style } = state.open;
      if (stream.match(end)) state.open = null;
      else stream.skipToEnd();
      return style;
    }
    if (stream.sol() && state.language === "go" && state.depth <= 0 && !state.continues) state.language = null;
    if (stream.eatSpace()) return null;
    if (stream.match({ sql: /^--.*/, go: /^\/\/.*/, none: /^(?:--|\/\/).*/ }[state.language ?? "none"])) return "comment";
    for (const [start, end, style] of enclosures[state.language ?? "go"]) {
      if (stream.match(start)) {
        state.open = { end, style };
        state.continues = false;
        return style;
      }
    }
    const forced = !state.language && stream.match(/^%%?(sql|go)\b/);
    if (forced) {
      state.language = forced[1] === "sql" ? "sql" : "go";
      state.continues = true;
      return "meta";
    }
    if (!state.language && stream.match(/^%.*/)) return "meta";
    state.language ??= languageOf(stream);
    return wordOrSymbol(stream, state);
  }

  /**
   * @param {Stream} stream
   * @param {State} state
   * @returns {string | null}
   */
  function wordOrSymbol(stream, state) {
    state.continues = false;
    if (stream.match(/^\d[\w.]*/)) return "number";
    const word = stream.match(/^[\p{L}\p{N}_]+/u)?.[0];
    if (word) {
      const isKeyword = state.language === "sql" ? keywords.sql.includes(word.toUpperCase()) : goKeywords.includes(word);
      return isKeyword ? "keyword" : null;
    }
    if (stream.match(/^(?:\+\+|--)/)) return null;
    const symbol = stream.next() ?? "";
    if (state.language === "go") {
      state.depth += Number("([{".includes(symbol)) - Number(")]}".includes(symbol));
      state.continues = !")]};".includes(symbol);
    } else if (symbol === ";") {
      state.language = null;
    }
    return null;
  }

  /** @type {SharedPackages} */
  let shared = {};

  /** @param {string} name A package that JupyterLab shares with its extensions. */
  async function load(name) {
    const factory = await Object.values(shared[name])[0].get();
    return factory();
  }

  async function makePlugin() {
    const { IEditorLanguageRegistry } = await load("@jupyterlab/codemirror");
    const { LanguageSupport, StreamLanguage } = await load("@codemirror/language");
    /** @returns {State} */
    const startState = () => ({ language: null, depth: 0, continues: false, open: null });
    const languageData = { commentTokens: { block: { open: "/*", close: "*/" } } };
    const support = new LanguageSupport(StreamLanguage.define({ name: "shoal", startState, token, languageData }));
    return {
      id: "shoal-highlight:language",
      autoStart: true,
      requires: [IEditorLanguageRegistry],
      /**
       * @param {object} _app
       * @param {{ addLanguage: (language: object) => void }} languages
       */
      activate: (_app, languages) => languages.addLanguage({ name: "shoal", mime: "text/x-shoal", support }),
    };
  }

  // JupyterLab finds each extension here. It calls init with its packages, and then get for the extension's module.
  const page = /** @type {{ _JUPYTERLAB?: Record<string, object> }} */ (globalThis);
  page._JUPYTERLAB ??= {};
  page._JUPYTERLAB["shoal-highlight"] = {
    /** @param {SharedPackages} packages */
    init(packages) {
      shared = packages;
    },
    async get() {
      const plugin = await makePlugin();
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
