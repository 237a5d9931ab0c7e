import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/figures.css";
import "./styles/phone.css";

import { render } from "preact";
import { startSession } from "./api/session";
import { App } from "./app";

startSession();
render(<App />, document.body.appendChild(document.createElement("div")));
