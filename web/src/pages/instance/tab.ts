import type { Loaded } from "../../api/resource";
import type { Description, Instance, JournalEvent } from "../../api/types";
import type { Mark } from "../../plots/options";

/** What every tab of an instance is given. A tab is a list of cards for a grid. */
export interface TabProps {
  instance: Instance;
  description: Description;
  journal: Loaded<JournalEvent[]>;
  marks: Mark[];
}

export interface OfInstance {
  instance: Instance;
}
