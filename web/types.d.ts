// The types that the page's modules share. Those of answers come from the server's own schema,
// which `check_web` in .ci/web.sh writes to api.d.ts.

type Answers = import("./api.js").components["schemas"];
type Description = Answers["describe"];
type Diagnostic = Answers["check"]["findings"][number];
type Doubt = Description["problems"][number];
type Hit = Answers["search"]["hits"][number];
type Drawing = Answers["map"];
type Trace = Answers["trace"];
type Check = Answers["check"];
type Box = Drawing["boxes"][number];

type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<
  string,
  string | number | boolean | undefined | ((event: Event) => unknown)
>;
/** A class, or attributes. */
type Props = string | Attributes;
/** The values of an address or of a question. */
type Values = Record<string, string | number | string[] | null | undefined>;

/** A remark on a line of source. `word` is its strength or severity. `elsewhere` has what it cuts. */
type Mark = { line: number; word: string; text: string; elsewhere?: string | undefined };
/** A label on a box of a graph. `gone` marks what a change deletes. */
type Flag = { mood: string; text: string; gone?: boolean };
type Site = { workspace: string; time: string; revision: Drawing["revision"] };
/** `refreshes` tells one state of the server's files from the next. */
type Session = {
  workspace: string;
  hasModel: boolean;
  hasWarehouse: boolean;
  scopes: string[];
  refreshes: number;
};
type View = (query: URLSearchParams, session: Session) => Promise<Child>;

interface Window {
  /** What the scripts of a static site call. */
  grainlineAnswer: (key: string, answer: { error?: string }) => void;
}
