/* exported ELLIPSIS, shorterForms */

const ELLIPSIS = "\u2026";
/** Nothing longer fits anywhere, and the patterns below would be slow on it. */
const PARSED_NAME_MAX = 2000;
/** After a function: "(work.py:12)", "/srv/app.js:3:9", "- lib/a.rb:7" or "node:fs:40". */
const PLACE = / (?:- )?(?:\(([^\s()]*\.\w+|[^()]*\S:\d+)\)|([^\s()]*(?::\d+|\.(?:[cm]?js|ts|py|rb|php|lua))|\/\S+))$/;
const SCOPE_END = /:{2,3}|->|[/`!]|#(?!\d)|\.(?!(?:\d|(?:so|js|py|cold|part|isra|constprop|llvm)\b))/g;
/** They say nothing without the function that holds them. */
const NAMELESS = /^(?:\{.*\}|func\d+(?:\.\d+)*|operator\(\)|<(?:cl)?init>|<lambda>|\$_\d+|\d+)$/;

/** Put an ellipsis in place of what is between outermost brackets. @param {string} name @param {string} pair */
function emptyBrackets(name, pair) {
	let result = "";
	let depth = 0;
	let copied = 0;
	for (const { 0: token, index = 0 } of name.matchAll(/operator(?:<=>|[<>]+=?|\(\)|\[\])|->|[<>()[\]]/g)) {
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

/** From "static void ns::f" or "java.util.Map a.B.f", the last word. @param {string} bare @param {boolean} hadBrackets */
function withoutType(bare, hadBrackets) {
	const operator = bare.search(/\boperator\b/);
	const start = bare.lastIndexOf(" ", operator < 0 ? Infinity : operator) + 1;
	const name = bare.slice(start);
	const isQualified = /^[\w$*&]+(?:(?:::|\.)\D|\/[\w/$]+[.;])/.test(name);
	return (isQualified || hadBrackets) && !/^[-+[<(]/.test(bare) ? name.replace(/^[*&]+/, "") : bare;
}

/** A function's name, and then ever shorter forms of it. @param {string} name */
function formsOfFunction(name) {
	const withoutArguments = emptyBrackets(name, "()");
	const withoutTemplates = emptyBrackets(emptyBrackets(withoutArguments, "<>"), "[]");
	const bare = withoutTemplates
		.replace(/<\u2026>|\[\u2026\]|(?:\(\u2026\)|(?<!operator)\(\))(?: const)?/g, "")
		.replaceAll("(anonymous namespace)::", "");
	const [plain, marked] = [bare, withoutTemplates].map((form) => form.replace(/(?<=\w|\S[)>])(?: \([^()]*\)| \[[^[\]]*\])+$/, ""));
	const own = withoutType(plain, plain !== marked && /[)>]( const)?$/.test(marked));
	const forms = [name, withoutArguments, withoutTemplates, bare, plain, own];
	if (/^[-+]?\[.*\]$/.test(own)) return forms;
	const operator = own.search(/\boperator\b/);
	const scoped = own.slice(0, operator < 0 ? Infinity : operator);
	const tails = [...scoped.matchAll(SCOPE_END)]
		.filter(({ index }) => index)
		.map(({ 0: separator, index = 0 }) => own.slice(index + separator.length));
	while (tails.length && tails[tails.length - 1].split(/::|\.(?!\d)/).every((part) => !part || NAMELESS.test(part)))
		tails.pop();
	return [...forms, ...tails.slice(-4)];
}

/**
 * The name, and then ever shorter forms of it. Its arguments go first, then its templates, its file, its type and its
 * scopes; the function's own name stays.
 * @param {string} name
 */
function shorterForms(name) {
	const place = name.length > PARSED_NAME_MAX ? null : PLACE.exec(name);
	if (!place?.index) return [...new Set(formsOfFunction(name))];
	const own = name.slice(0, place.index);
	const file = (place[1] ?? place[2]).replace(/.*\//, "");
	const forms = formsOfFunction(own);
	const unmarked = forms[forms.length - 1].replace(/^(?:JS|LazyCompile|Function|Script):[*~^+]?(?=[\w$])/, "");
	const placed = forms.slice(0, 4).map((form) => (place[1] ? `${form} (${file})` : `${form} ${file}`));
	// A function with no name is known by its place.
	if (/^\(anonymous\)$|:[*~^+]?$/.test(own)) return [...new Set([name, ...placed, file])];
	return [...new Set([name, ...placed, ...forms.slice(3), unmarked])];
}
