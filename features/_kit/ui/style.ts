/** The look of the shared views. Every colour is one of DSH's tokens, so light and dark follow the host. */
export const CSS = `
.pr{--pr-text:var(--dsw-alias-label-primary);--pr-soft:var(--dsw-alias-label-secondary);
  --pr-faint:color-mix(in srgb,var(--dsw-alias-label-tertiary) 70%,var(--pr-text));
  --pr-line:var(--dsw-alias-border-l2);
  --pr-hover:var(--dsw-alias-interactive-bg-hover);--pr-accent:var(--dsw-alias-state-business-primary);
  --pr-mono:var(--ds-font-family-code,ui-monospace,monospace);
  display:contents;color:var(--pr-text);font-size:13px;line-height:20px;white-space:normal;
  overflow-wrap:anywhere}
.pr *{box-sizing:border-box}
.pr :where(h2,h3,h4,p,ul,dl,dd,pre){margin:0;padding:0}
.pr :where(button,input,select,textarea){font:inherit;color:inherit}
.pr :where(button){border:0;padding:0;background:none;cursor:pointer;text-align:left}
.pr :where(b,label){font-weight:500}
.pr :where(code){font:12px/20px var(--pr-mono)}
.pr h2{font-size:18px;line-height:26px;font-weight:600}
.pr h3{font-size:15px;line-height:22px;font-weight:600}
.pr h4{font-size:13px;font-weight:600}
.pr :focus-visible{outline:2px solid var(--pr-accent);outline-offset:1px}
.pr :is(div,section,li)[tabindex="-1"]{outline:0}
.pr [aria-disabled]{opacity:.4;cursor:default}
.pr-good{--pr-tone:var(--dsw-alias-state-success-primary)}
.pr-warn{--pr-tone:var(--dsw-alias-state-warn-primary)}
.pr-bad,.pr-danger{--pr-tone:var(--dsw-alias-state-error-primary)}
.pr-info{--pr-tone:var(--pr-accent)}
.pr-plain{--pr-tone:var(--pr-faint)}
.pr-stack,.pr-list,.pr-page{display:flex;flex-direction:column;gap:8px;min-width:0;list-style:none}
.pr-page{gap:24px;max-width:760px}
.pr-row{display:flex;flex-wrap:wrap;align-items:center;gap:4px 8px;min-width:0}
.pr-end{justify-content:flex-end}
.pr-grow{flex:1;min-width:0}
.pr-lines{white-space:pre-wrap}
.pr-hint{color:var(--pr-faint);font-size:12px;line-height:18px}
.pr-note,.pr-badge{background:color-mix(in srgb,var(--pr-tone) 13%,transparent);
  color:color-mix(in srgb,var(--pr-tone) 52%,var(--pr-text))}
.pr-note{display:flex;align-items:center;gap:8px;padding:6px 10px;border-radius:8px;font-size:12px;white-space:pre-wrap}
.pr-badge{flex:none;max-width:100%;padding:1px 8px;border-radius:10px;font-size:11px;line-height:18px;font-weight:500}
.pr-button{flex:none;padding:5px 14px;border:1px solid var(--pr-line);border-radius:8px}
.pr-button:hover:not([aria-disabled]){background:var(--pr-hover)}
.pr-primary,.pr-primary:hover:not([aria-disabled]){background:var(--pr-text);color:var(--dsw-alias-bg-layer-3)}
.pr-danger{color:color-mix(in srgb,var(--pr-tone) 80%,var(--pr-text))}
.pr-quiet{padding:2px 6px;border:0;font-size:12px;color:var(--pr-soft)}
.pr-card{border:1px solid var(--pr-line);border-radius:12px}
.pr-tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(100px,1fr));gap:8px}
.pr-tiles>*{display:flex;flex-direction:column;justify-content:space-between;padding:10px 14px}
.pr-tiles span{color:var(--pr-soft);font-size:12px}
.pr-tiles b{font-size:20px;line-height:28px;font-weight:600}
.pr-fold-head{display:flex;align-items:center;gap:12px;width:100%;padding:8px 0;border-radius:8px}
.pr-card>.pr-fold-head{padding:8px 14px;border-radius:11px}
.pr-card>.pr-fold-head[aria-expanded=false]:hover{background:var(--pr-hover)}
.pr-card>.pr-fold-body{margin:0 14px;padding:10px 0 12px;border-top:1px solid var(--pr-line)}
.pr-chevron{flex:none;width:6px;height:6px;margin:-3px 2px 0;border:solid var(--pr-faint);border-width:0 1.5px 1.5px 0;
  rotate:45deg}
[aria-expanded=true]>.pr-chevron{margin-top:3px;rotate:225deg}
.pr-text{max-height:320px;overflow:auto;padding:8px 12px;border-radius:8px;white-space:pre-wrap;
  background:var(--dsw-alias-markdown-code-block);font:12px/19px var(--pr-mono)}
.pr-facts{display:grid;grid-template-columns:fit-content(40%) minmax(0,1fr);gap:4px 16px}
.pr-facts dt{color:var(--pr-faint)}
.pr-input{width:100%;min-height:32px;padding:5px 10px;border:1px solid var(--pr-line);border-radius:8px;
  background:var(--dsw-alias-bg-layer-3)}
.pr textarea{resize:vertical}
.pr .pr-input:focus-visible{outline:0;border-color:var(--dsw-alias-brand-primary)}
.pr .pr-input[aria-invalid=true]{border-color:var(--dsw-alias-state-error-primary)}
.pr-input::placeholder{color:var(--pr-faint)}
.pr-switch{appearance:none;width:40px;height:24px;margin:0;padding:4px;border-radius:12px;cursor:pointer;
  background:var(--dsw-alias-border-l3)}
.pr-switch::before{content:"";display:block;width:16px;height:16px;border-radius:8px;background:#fff;transition:translate .12s}
.pr-switch:checked{background:var(--pr-accent)}
.pr-switch:checked::before{translate:16px}
.pr-field{display:grid;grid-template-columns:minmax(0,1fr);align-items:center;gap:4px 16px;padding:4px 0}
.pr-field-switch,.pr-field-choice,.pr-field-number{grid-template-columns:minmax(0,1fr) auto;row-gap:0}
:is(.pr-field-switch,.pr-field-choice,.pr-field-number)>:is(input,select){grid-area:1/2/3}
.pr-field-choice>select{appearance:none;width:min(170px,34vw);padding-right:26px;text-overflow:ellipsis;cursor:pointer;
  --pr-stroke:#0000 41%,var(--pr-faint) 43% 57%,#0000 59%;
  background:linear-gradient(45deg,var(--pr-stroke)) right 15px center/5px 5px no-repeat,
    linear-gradient(-45deg,var(--pr-stroke)) right 10px center/5px 5px no-repeat var(--dsw-alias-bg-layer-3)}
.pr-field>.pr-row{min-height:24px}
.pr-field .pr-note{margin-top:4px}
.pr-field>div:empty{display:none}
.pr-field:has(>div:empty)>:is(input,select){grid-row-end:auto}
.pr-field-number>input{width:84px}
.pr-strip .pr-quiet{padding:4px 8px}
.pr-strip,.pr-strip>*{flex:none}
.pr-strip{width:calc(100% - 2*var(--dsh-composer-side-clearance,16px) - 4*var(--dsh-composer-dock-inset,8px));
  max-width:calc(var(--dsh-composer-card-max-width,780px) - 4*var(--dsh-composer-dock-inset,8px));
  max-height:40vh;overflow:auto;margin:0 auto;padding:7px 12px;gap:4px;border:1px solid var(--dsw-alias-border-l1);
  border-radius:12px;background:var(--dsw-specific-tip)}
.pr-strip:empty,[data-chat-flow-kind^=proctor-]:not(:has(.pr>*)){display:none}
`
