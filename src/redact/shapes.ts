// Credentials that their issuer's format gives away. Each starts at a word's edge, which keeps the scan linear.
const SHAPES = [
  /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt|oas|cbt|soat|agent|ft)-[\w.-]{18,}[\w-]/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?:[,:\s]{1,3}[A-Za-z0-9/+]{40})?(?![A-Za-z0-9])|LTAI[A-Za-z0-9]{12,24}/,
  /sk-(?:ant|proj|svcacct|admin|or|lf)-[\w-]{20,}|sk[-_][A-Za-z0-9]{20,}|[sr]k_(?:live|test|prod)_[A-Za-z0-9]{12,}/,
  /whsec_[A-Za-z0-9+/=]{20,}|sq0(?:atp|csp)-[\w-]{20,}|EAA[A-Za-z0-9_-]{55,}|shp(?:at|ca|pa|ss)_[a-fA-F0-9]{28,}/,
  /xox[a-z](?:\.xox[a-z])?-[A-Za-z0-9-]{10,}|xapp-\d-[A-Za-z0-9-]{20,}/,
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1\/\/0[\w-]{30,}|AAAA[\w-]{7}:APA91[\w-]{60,}/,
  /eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+){0,3}|eyJrIjoi[A-Za-z0-9+/=]{30,}|[sp]k\.eyJ[\w.-]{30,}/,
  /npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{30,}|rubygems_[a-f0-9]{40,}|dckr_[po]at_[\w-]{20,}|oy2[a-z0-9]{43}|cio[A-Za-z0-9]{32}\b/,
  /(?:hf|gsk|r8|nfp|rnd|napi|sbp|vcp|tgp_v1|figd|lin_api|lin_oauth|ntn|secret|pscale_(?:tkn|pw|oauth)|do[por]_v1)_(?=[\w-]{0,60}[0-9A-Z])(?=[\w-]{0,60}[a-z])[\w-]{30,}/,
  /(?:glc|glsa|sntry[su]|ops|lsv2_(?:pt|sk)|pcsk|sb_secret|fm2|fo1|bkua|phx|CCIPAT|wrkr|dapi)_[\w+/=-]{28,}/,
  /(?:xai|pplx|nvapi|tvly|tskey|xkeysib|PMAK|NRAK|NRII|pul|CFPAT|csk)-(?=[\w-]{0,60}\d)[\w-]{25,}/,
  /AC[a-f0-9]{32}['", :]{1,5}[a-f0-9]{32}|(?:[a-z]{2,12}_){1,2}(?:sk|secret|pat|key|api|token|live)_(?=[A-Za-z0-9]{0,60}\d)(?<!(?:pk|pub|public)_live_)[A-Za-z0-9]{24,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}|key-[a-f0-9]{32}|[a-f0-9]{32}-us\d{1,2}|SK[a-f0-9]{32}|re_[A-Za-z0-9]{8}_[A-Za-z0-9]{20,}/,
  /hv[sbr]\.[\w-]{20,}|dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}|[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}|dapi[a-f0-9]{32}(?:-\d)?/,
  /AT[AC]TT[\w=-]{30,}|ATBB[A-Za-z0-9]{24,}|AKCp[A-Za-z0-9]{50,}|sq[upa]_[a-f0-9]{40}|pat[A-Za-z0-9]{14}\.[a-f0-9]{64}/,
  /pat-(?:na|eu)\d-[a-f0-9-]{36}|AGE-SECRET-KEY-1[A-Z0-9]{50,}|dt0c01\.[A-Z0-9]{24}\.[A-Z0-9]{64}|sl\.[\w-]{100,}/,
  /(?:bot)?\d{8,10}:[\w-]{35}(?![\w-])|[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,40}|[\w~.-]{3}\dQ~[\w~.-]{30,36}/,
];

export const VENDOR_TOKEN = new RegExp(`(?<![\\w-])(?:${SHAPES.map((shape) => shape.source).join('|')})`, 'g');

/** A block with no end line is still a key: it runs for as long as its lines look like base64. */
export const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:\s|\\[nr]){0,40}(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,80}|[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]{1,15}(?=\s{0,4}(?:\\n|-----END|$)))){0,400}(?:(?:\s|\\[nr]){0,40}-----END [A-Z0-9 ]{0,50}-----)?/g;
