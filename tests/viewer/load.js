// The viewer's model without a browser: its scripts as a picture embeds them, and as much of a document as they read.
import { createContext, runInContext } from "node:vm";
import { tool } from "../browser/tools.js";

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"' };
const unescape = (text) => text.replace(/&(\w+);/g, (_, name) => ENTITIES[name]);

function elementsOf(xml, tag) {
	return [...xml.matchAll(new RegExp(`<${tag}( [^>]*?)?(?:/>|>(.*?)</${tag}>)`, "gs"))].map(([, attributes = "", body = ""]) => ({
		textContent: unescape(body),
		getAttribute: (name) => new RegExp(` ${name}="([^"]*)"`).exec(attributes)?.[1] ?? null,
		getElementsByTagName: (inner) => elementsOf(body, inner),
	}));
}

const [, script] = /<script><!\[CDATA\[(.*)startViewer\(/s.exec(tool("fg-svg", [], { input: "a 1\n" }));
const context = createContext({ TextEncoder, TextDecoder, matchMedia: () => ({ matches: false }) });
runInContext(script, context);

/** One of the scripts' classes or functions. */
export function part(name) {
	return runInContext(name, context);
}

/** The model of the picture that fg-svg draws, and a function from a link's fragment to a state. */
export function load(input, ...flags) {
	const [metadata] = /<metadata>.*?<\/metadata>/s.exec(tool("fg-svg", flags, { input }));
	const settings = new (part("Settings"))(elementsOf(metadata, "viewer")[0]);
	const model = new (part("Model"))(part("decodeProfile")(elementsOf(metadata, "profile")[0], settings), settings);
	const states = new (part("States"))(model, "");
	return { model, states, stateOf: (fragment) => states.fromFields(part("queryFields")(`#${fragment}`)) };
}
