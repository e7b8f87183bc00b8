/* global Dialog, button, commandFor, html, unescapeBytes */
/* exported CommandDialog */

/** Shows the command for the selection. */
class CommandDialog extends Dialog {
	/** @param {Viewer} viewer */
	constructor(viewer) {
		super("command", "The command for this selection", () => viewer.takeFocus());
		this.viewer = viewer;
	}

	show() {
		const { viewer } = this;
		const name = unescapeBytes(location.pathname.replace(/.*\//, ""));
		const isOwn = viewer.address.ownsUrl && /^(file|https?):$/.test(location.protocol) && /^[^\p{Cc}]+$/u.test(name);
		const { text, lacks } = commandFor(viewer.model, viewer.state, isOwn ? name : "flamegraph.svg");
		const field = html("textarea", { readonly: "", rows: "3", spellcheck: "false", "aria-label": "Command" }, text);
		const copy = button("Copy", { class: "chip" }, () => {
			this.close();
			viewer.copy("command", text);
		});
		const rest = lacks.length ? ` Only the address holds ${lacks.join(", ")}.` : "";
		viewer.hover();
		this.open(field, html("p", { class: "muted" }, `Run it in the folder of this picture.${rest}`), html("p", {}, copy));
		field.focus();
		field.select();
	}
}
