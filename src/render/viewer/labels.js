/* global context2d, html */
/* exported ELLIPSIS, Labels */

const ELLIPSIS = "\u2026";

/** Shortens names to fit, giving up first what says least: arguments, then templates, then outer scopes. */
class Labels {
	/** @param {Names} names @param {string} font */
	constructor(names, font) {
		this.names = names;
		this.context = context2d(html("canvas"));
		this.context.font = font;
		/** @type {number[]} */
		this.glyphWidths = [];
		/** @type {Map<number, {text: string, width: number}[]>} */
		this.forms = new Map();
	}

	/** @param {string} text */
	measure(text) {
		let width = 0;
		for (let i = 0; i < text.length; i++)
			width += this.glyphWidths[text.charCodeAt(i)] ??= this.context.measureText(text[i]).width;
		return width;
	}

	/** The longest form that fits, or else the shortest, for the style sheet to cut. @param {number} name @param {number} room */
	fit(name, room) {
		let forms = this.forms.get(name);
		if (!forms) {
			forms = shorterForms(this.names.shown(name)).map((text) => ({ text, width: this.measure(text) }));
			this.forms.set(name, forms);
		}
		return (forms.find((form) => form.width <= room) ?? forms[forms.length - 1]).text;
	}
}

/** Put an ellipsis in place of what is between outermost brackets. @param {string} name @param {string} pair */
function emptyBrackets(name, pair) {
	let result = "";
	let depth = 0;
	let copied = 0;
	for (const { 0: token, index = 0 } of name.matchAll(/operator(?:<=>|[<>]+=?|\(\))|->|[<>()]/g)) {
		if (token === pair[0] && !depth++) {
			result += name.slice(copied, index + 1);
			copied = index + 1;
		} else if (token === pair[1] && depth && !--depth && index > copied && /[\w>)]/.test(name[copied - 2] ?? "")) {
			result += ELLIPSIS;
			copied = index;
		}
	}
	return result + name.slice(copied);
}

/** The name, and then ever shorter forms of it. @param {string} name */
function shorterForms(name) {
	const withoutArguments = emptyBrackets(name, "()");
	const withoutTemplates = emptyBrackets(withoutArguments, "<>");
	const bare = withoutTemplates
		.replace(/<\u2026>|\(\u2026\)( const)?/g, "")
		.replaceAll("(anonymous namespace)::", "");
	const forms = [name, withoutArguments, withoutTemplates, bare];
	// In "function path/file.js:12" the place goes, and in "outer::inner" or "a/b/Class.method" the scopes go.
	const place = /^(.*\S) \(?(\S*[/.]\S*|node:\S+)$/.exec(bare.slice(0, 1000));
	if (place) {
		forms.push(`${place[1]} ${place[2].replace(/.*\/|\)$/g, "")}`, place[1]);
	} else if (!/^\[.*\]$/.test(bare)) {
		const scopes = /:{2,3}|[/`]|\.(?!(?:\d|(?:so|js|py|cold|part|isra|constprop|llvm)\b))/g;
		for (const { 0: separator, index = 0 } of [...bare.matchAll(scopes)].slice(-4))
			if (index && index + separator.length < bare.length) forms.push(bare.slice(index + separator.length));
	}
	return [...new Set(forms)];
}
