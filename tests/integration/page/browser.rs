//! Headless Chromium, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{eventually, isolated, tool, until};

const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    // Its sandbox does not start as root, which CI often is. It opens only this project's page.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// It ends when its pipe closes, and so also when the test binary is killed.
pub struct Browser {
    child: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u32,
    /// The URLs that pages have asked for.
    pub requests: Vec<String>,
    /// What pages have logged, such as a breach of their security policy.
    pub complaints: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let profile = TempDir::new().unwrap();
        let mut shell = isolated(Path::new("sh"));
        shell.args(["-c", r#"exec "$@" 3<&0 4>&1 <&- >"$HOME/log" 2>&1"#, "sh"]).arg(tool("chromium").get_program());
        shell.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display())).env("HOME", profile.path());
        let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (answers, (requests, complaints)) = (BufReader::new(child.stdout.take().unwrap()), Default::default());
        let mut browser = Self { child, answers, session: None, calls: 0, requests, complaints, _profile: profile };

        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let mut attached =
            browser.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// `scheme` is `light` or `dark`.
    pub fn emulate(&mut self, scheme: &str, width: u32) {
        self.call(
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
        );
        let screen = json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn open(&mut self, url: &str) {
        self.leave_by(&format!("location = {url:?}"));
    }

    pub fn click(&mut self, selector: &str) {
        self.leave_by(&format!("document.querySelector({selector:?}).click()"));
    }

    /// Sets a menu, and leaves it to the form's button to apply that.
    pub fn select(&mut self, name: &str, value: &str) {
        self.run(&format!("document.querySelector('[name={name}] [value={value:?}]').selected = true"));
    }

    /// Sets a menu as a person does, which applies it.
    pub fn choose(&mut self, name: &str, value: &str) {
        self.select(name, value);
        self.leave_by(&format!(
            "document.querySelector('[name={name}]').dispatchEvent(new Event('change', {{bubbles: true}}))"
        ));
    }

    pub fn search(&mut self, text: &str) {
        self.run("document.querySelector('[name=q]').focus()");
        self.call("Input.insertText", json!({ "text": text }));
        self.click("form button");
    }

    /// Clicks a button, and gives what is then on the clipboard.
    pub fn copy(&mut self, button: &str) -> String {
        let session = self.session.take();
        self.call(
            "Browser.grantPermissions",
            json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] }),
        );
        self.session = session;
        self.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        self.run(&format!("document.querySelector({button:?}).click()"));
        eventually("the clipboard", || match self.run("navigator.clipboard.readText()").as_str() {
            None | Some("") => Err("nothing".into()),
            Some(text) => Ok(text.to_owned()),
        })
    }

    /// Those of pages. The test's own still run.
    pub fn forbid_scripts(&mut self) {
        self.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    }

    /// The visible text of the first element that matches.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        let first = self.texts(selector).into_iter().next();
        first.unwrap_or_else(|| panic!("no {selector} in {:?}", self.texts("body")))
    }

    /// The visible text of each element that matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.run(&format!("[...document.querySelectorAll({selector:?})].map(e => e.innerText)")))
            .unwrap()
    }

    #[track_caller]
    pub fn run(&mut self, script: &str) -> Value {
        let mut answer =
            self.call("Runtime.evaluate", json!({ "expression": script, "returnByValue": true, "awaitPromise": true }));
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer:#}");
        answer["result"]["value"].take()
    }

    fn leave_by(&mut self, script: &str) {
        self.run(&format!("window.isOld = true; {script}; null"));
        // While one page gives way to the next, there is none to ask.
        let loaded = json!({ "expression": "!window.isOld && document.readyState == 'complete'" });
        until("the next page", || self.ask("Runtime.evaluate", loaded.clone())["result"]["result"]["value"] == true);
    }

    #[track_caller]
    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut answer = self.ask(method, params);
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium ended during {method}");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            let text = |pointer| message.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
            self.requests.extend(text("/params/request/url"));
            self.complaints.extend(text("/params/entry/text"));
            if message["id"] == self.calls {
                return message;
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Waiting closes its pipe first.
        self.child.wait().ok();
    }
}
