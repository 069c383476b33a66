// `@grafana/data` for Node, which can load only its CommonJS build. It expects a little of a browser.

module.exports = require('@grafana/data');
globalThis.window = {};
globalThis.navigator ??= { languages: ['en'] };
