#!/usr/bin/env node
// Stands in for a person at a browser: follows redirects, keeps cookies, and submits each of
// oidc-provider's forms as the account that SIGN_IN_AS names.


const cookies = new Map();
let [url, body] = [new URL(process.argv[2]), undefined];
for (;;) {
  const headers = { cookie: [...cookies.values()].join("; ") };
  const reply = await fetch(url, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
  for (const cookie of reply.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
  const page = await reply.text();
  const next = reply.headers.get("location") ?? /<form[^>]* action="([^"]+)"/.exec(page)?.[1];
  if (!next) break;
  const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
  url = new URL(next, url);
  body = prompt && new URLSearchParams({ prompt, login: process.env.SIGN_IN_AS, password: "any" });
}
