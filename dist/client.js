window.__ModuleLoader__.load({id:"dsh-task-control",factory:(require)=>{const module={exports:{}};"use strict";var lt=Object.defineProperty;var qo=Object.getOwnPropertyDescriptor;var Go=Object.getOwnPropertyNames;var Jo=Object.prototype.hasOwnProperty;var Xo=(e,t)=>{for(var o in t)lt(e,o,{get:t[o],enumerable:!0})},Yo=(e,t,o,n)=>{if(t&&typeof t=="object"||typeof t=="function")for(let s of Go(t))!Jo.call(e,s)&&s!==o&&lt(e,s,{get:()=>t[s],enumerable:!(n=qo(t,s))||n.enumerable});return e};var Qo=e=>Yo(lt({},"__esModule",{value:!0}),e);var In={};Xo(In,{apply:()=>Ln,inject:()=>$n});module.exports=Qo(In);var qe=require("react"),ao=require("react-dom");var J=require("react");var z=(e,t)=>`${e.toLocaleString("en")} ${t}${e===1?"":"s"}`,Ct={locale:"en",units:{hours:"h",minutes:"min",seconds:"s"},untitled:"Untitled task",unreachable:"Cannot reach DSH. Reconnecting…",noAnswer:"DSH did not answer. Check the task before you try again.",callsChanged:"Other calls are waiting now. Look at them, then resume again.",dismiss:"Dismiss",phase:{idle:"Idle",running:"Running",pausing:"Pausing…",paused:"Paused",retrying:"Retrying…",cancelled:"Cancelled",failed:"Failed"},controls:{group:"Task controls",pause:"Pause task",resume:"Resume task",cancel:"Cancel task",modes:"Pause modes",isDefault:"Default",withShortcut:(e,t)=>`${e} (${t})`},modes:{safeWait:{name:"Safe pause",hint:"The answer and running calls finish first."},safeStop:{name:"Safe stop",hint:"Cuts the answer off. Running calls finish first."},freeze:{name:"Freeze",hint:"Suspends commands and background jobs where they are."},force:{name:"Force pause",hint:"Cuts the answer off and kills running calls."}},causes:{unreadableRecord:{name:"Its saved state could not be read",advice:""},restart:{name:"DSH stopped while it ran",advice:""},budget:{name:"Budget used up",advice:""},breakpoint:{name:"At a breakpoint",advice:""},step:{name:"One step at a time",advice:""},outage:{name:"Model out of reach",advice:"The retries are used up. Resume to try again."},badKey:{name:"API key refused",advice:"Correct the key in DSH’s settings, then resume."},noBalance:{name:"Balance used up",advice:"Top up the account, then resume."},repetition:{name:"Repeating itself",advice:"The same call gave the same result ten times in a row."}},forms:{close:"Cancel",timed:{name:"Timed pause",hint:"Pauses now, and resumes by itself.",submit:"Pause",clauses:{for:"For",until:"Until"},for:{label:"Duration",example:"30m, 1h30m"},until:{label:"Time on DSH’s clock",example:"18:00, 6pm"}},budget:{name:"Set a budget",hint:"Pauses after so many steps, minutes or tokens, counted from now.",submit:"Set budget",amount:{label:"Pause after",example:"20 steps, 45m, 200k tokens"}},breakpoint:{name:"Set a breakpoint",hint:"Pauses before every matching call, until it is cleared.",submit:"Set breakpoint",tool:{label:"Tool",example:"bash"},contains:{label:"Arguments contain (optional)",example:"git push"}},example:e=>`e.g. ${e}`},limits:{label:"Budgets and breakpoints",steps:e=>z(e,"step"),tokens:e=>z(e,"token"),after:e=>`Pauses after ${e.join(" or ")}`,before:"Pauses before",clear:"Clear",clearAll:"Clear budgets and breakpoints"},retry:{due:(e,t,o)=>`Attempt ${e} of ${t} in ${o}`,underWay:(e,t)=>`Attempt ${e} of ${t} is under way`,now:"Retry now"},jobs:{label:"Background jobs",status:{running:"Running",stopping:"Stopping",completed:"Completed",killed:"Killed",failed:"Failed"},output:"Output",freeze:"Freeze",thaw:"Thaw",kill:"Kill",confirmKill:"Confirm kill",pressAgain:"Press again within 3 seconds to kill this job."},notices:{paused:e=>`Paused: ${e}`,recovered:"Recovered, and carried on",failed:e=>`Failed: ${e}`},calls:{held:"Not started",interrupted:"Interrupted",atBreakpoint:"Breakpoint",frozen:"Frozen",expires:e=>`DSH’s timeout ends it in ${e}. It then counts as interrupted.`,run:"Run",rerun:"Run again",skip:"Skip",stay:"Stay paused",choiceFor:e=>`On resume: ${e}`,due:e=>`${z(e,"call")} to run or skip`,runHint:"Resumes with the model’s own arguments.",skipHint:"Resumes, and tells the model what you skipped.",unknownOutcome:"An interrupted call may have done some or all of its work.",showAll:"Show all",showLess:"Show less",omitted:e=>`… and ${z(e,"more character")}`},bar:{label:"Task status",since:(e,t)=>`${e} · since ${t}`,withDetail:(e,t)=>`${e}: ${t}`,withParent:"With its parent task",resume:"Resume",step:"Step",stepHint:"Runs one call or one model step, then pauses again.",resumesAt:(e,t)=>`Resumes by itself at ${e}, in ${t}.`,staysPaused:e=>`It will not resume by itself at ${e}, since a call needs your choice.`,stopNow:"Stop now",undo:"Undo",openParent:"Open parent task",waitingFor:(e,t)=>`Waiting for: ${e}, ${t}`,awaited:{model:()=>"the model’s answer",host:()=>"DSH’s work between two steps",call:e=>e,program:e=>`the program ${e}`,killedCall:e=>`${e} (told to stop)`,freezing:e=>`${e} (being frozen)`,unfreezable:e=>`${e} (cannot be frozen)`,externalSubagent:()=>"an external subagent"},inSubagent:e=>`${e} (subagent)`,andMore:e=>`and ${e} more`,safeToClose:"Nothing is running. It is safe to close the laptop.",jobsRun:e=>`Still running in the background: ${e.join(", ")}`,jobsFrozen:e=>`Frozen in the background: ${e.join(", ")}`,restarted:"DSH restarted while this task was unfinished. Resuming sends the model one short message.",redirecting:"Your message takes over as soon as the pause lands.",awaitsUser:"You can answer now. The answer takes effect when you resume.",waitingMessages:e=>`${z(e,"message")} will be delivered after you resume.`},cancelled:{at:e=>`at ${e}`,killed:e=>`Killed ${z(e,"call")}. Check for side effects.`,subagents:e=>`Stopped ${z(e,"subagent")}.`,kept:e=>`${z(e,"queued message")} will run before your next one.`,dropped:e=>`Dropped ${z(e,"queued message")}.`,drop:"Drop queued messages"},overview:{title:"Tasks",close:"Close",pauseAll:"Pause all",resumeAll:"Resume all",empty:"No task is running or paused.",paused:e=>`${e} paused`,running:e=>`${e} running`,subagent:"Subagent",more:e=>`${z(e,"older task")} not shown. Pause all and Resume all include them.`},settings:{title:"Task Control",intro:e=>`Changes apply at once. ${e} pauses or resumes the open task.`,defaultMode:{name:"Default pause mode",hint:"What the Pause button and /pause do. Safe lets running calls finish, freeze suspends them, force kills them.",values:{safe:"Safe",freeze:"Freeze",force:"Force"}},safeReasoning:{name:"Reasoning during a safe pause",hint:"An answer that is cut off is requested again on resume, which costs its tokens twice.",values:{wait:"Let it finish",stop:"Cut it off"}},language:{name:"Language of command replies",hint:"For /pause, /resume, /cancel and /jobs. Buttons and bars follow DSH’s language.",values:{auto:"Automatic",en:"English",zh:"中文"}},notifications:{name:"Notifications in this browser",hint:"When a task pauses by itself, recovers or fails. A DSH tab must stay open.",denied:"The browser did not allow notifications. Allow them in its settings for this site, then try again.",unsupported:"This browser offers no notifications here. They need https or localhost."},recoveryTitle:"Recovery",recovery:{enabled:{name:"Recover from failures",hint:"Retries a model request that DSH gave up on, and pauses on a bad key or an empty balance."},maxAttempts:{name:"Retries before pausing",hint:"0 to 100. The waits grow from 3 seconds to 5 minutes."},afterRestart:{name:"After DSH restarts",hint:"A task continues only if it stopped under 15 minutes ago and no call has an unknown outcome.",values:{pause:"Stay paused",continue:"Continue"}},continueCutOff:{name:"Continue cut-off answers",hint:"When an answer runs into the output limit."},maxContinuations:{name:"Continuations for each prompt",hint:"1 to 20."},pauseOnRepetition:{name:"Pause on repetition",hint:"When the same call gives the same result ten times in a row."}},templatesTitle:"Messages to the model",templatesIntro:"How each message begins. The facts, such as which call or job, always follow.",reset:"Reset",templates:{resumedAfterRestart:"Resumed after a restart",redirectedAfterRestart:"New message after a restart",skipped:"Call skipped",skippedForMessage:"Call skipped for a new message",jobKilled:"Background job killed",cutOff:"Answer cut off"}}};var Pt={locale:"zh-CN",units:{hours:"小时",minutes:"分",seconds:"秒"},untitled:"未命名任务",unreachable:"无法连接 DSH，正在重新连接…",noAnswer:"DSH 没有响应。请先确认任务状态，再重试。",callsChanged:"等待中的调用已有变化，请查看后再恢复。",dismiss:"关闭提示",phase:{idle:"空闲",running:"运行中",pausing:"正在暂停…",paused:"已暂停",retrying:"正在重试…",cancelled:"已取消",failed:"已失败"},controls:{group:"任务控制",pause:"暂停任务",resume:"恢复任务",cancel:"取消任务",modes:"暂停方式",isDefault:"默认",withShortcut:(e,t)=>`${e}（${t}）`},modes:{safeWait:{name:"安全暂停",hint:"等当前回答和运行中的调用结束。"},safeStop:{name:"安全停止",hint:"中断当前回答，等运行中的调用结束。"},freeze:{name:"冻结",hint:"将命令和后台作业原地挂起。"},force:{name:"强制暂停",hint:"中断当前回答，并终止运行中的调用。"}},causes:{unreadableRecord:{name:"无法读取已保存的状态",advice:""},restart:{name:"DSH 在任务运行时停止",advice:""},budget:{name:"预算已用完",advice:""},breakpoint:{name:"到达断点",advice:""},step:{name:"单步执行",advice:""},outage:{name:"无法访问模型",advice:"重试次数已用完，恢复后会再次尝试。"},badKey:{name:"API 密钥被拒绝",advice:"请在 DSH 的设置中修正密钥，然后恢复。"},noBalance:{name:"余额不足",advice:"请充值，然后恢复。"},repetition:{name:"陷入重复",advice:"同一调用连续十次返回相同结果。"}},forms:{close:"取消",timed:{name:"定时暂停",hint:"立即暂停，到时自动恢复。",submit:"暂停",clauses:{for:"按时长",until:"按时刻"},for:{label:"时长",example:"30分钟、1h30m"},until:{label:"恢复时刻（DSH 所在时区）",example:"18:00"}},budget:{name:"设置预算",hint:"从现在起，用完指定的步数、时间或 token 后暂停。",submit:"设置预算",amount:{label:"预算",example:"20步、45分钟、200k tokens"}},breakpoint:{name:"设置断点",hint:"在每个匹配的调用之前暂停，直到断点被清除。",submit:"设置断点",tool:{label:"工具",example:"bash"},contains:{label:"参数包含（可选）",example:"git push"}},example:e=>`如 ${e}`},limits:{label:"预算和断点",steps:e=>`${e.toLocaleString("zh-CN")} 步`,tokens:e=>`${e.toLocaleString("zh-CN")} 个 token`,after:e=>`剩余预算：${e.join("、")}`,before:"断点",clear:"清除",clearAll:"清除预算和断点"},retry:{due:(e,t,o)=>`${o}后进行第 ${e}/${t} 次重试`,underWay:(e,t)=>`正在进行第 ${e}/${t} 次重试`,now:"立即重试"},jobs:{label:"后台作业",status:{running:"运行中",stopping:"正在停止",completed:"已完成",killed:"已终止",failed:"失败"},output:"输出",freeze:"冻结",thaw:"解冻",kill:"终止",confirmKill:"确认终止",pressAgain:"请在 3 秒内再按一次，以终止此作业。"},notices:{paused:e=>`已暂停：${e}`,recovered:"已自动恢复并继续运行",failed:e=>`已失败：${e}`},calls:{held:"未开始",interrupted:"已中断",atBreakpoint:"断点",frozen:"已冻结",expires:e=>`${e}后将因 DSH 的超时而终止，届时视为已中断。`,run:"运行",rerun:"重新运行",skip:"跳过",stay:"保持暂停",choiceFor:e=>`恢复时如何处理：${e}`,due:e=>`${e} 个调用待选择运行或跳过`,runHint:"按模型原本的参数运行，然后继续。",skipHint:"告知模型你跳过了哪些调用，然后继续。",unknownOutcome:"被中断的调用可能已经执行了一部分，甚至已全部完成。",showAll:"展开",showLess:"收起",omitted:e=>`…另有 ${e.toLocaleString("zh-CN")} 个字符`},bar:{label:"任务状态",since:(e,t)=>`${e} · 自 ${t} 起`,withDetail:(e,t)=>`${e}：${t}`,withParent:"随上级任务暂停",resume:"恢复",step:"单步",stepHint:"运行一个调用或模型的一步，然后再次暂停。",resumesAt:(e,t)=>`将于 ${e}（${t}后）自动恢复。`,staysPaused:e=>`有调用需要你做出选择，因此不会在 ${e} 自动恢复。`,stopNow:"立即停止",undo:"撤销",openParent:"打开上级任务",waitingFor:(e,t)=>`正在等待：${e}，${t}`,awaited:{model:()=>"模型的回答",host:()=>"DSH 在两步之间的处理",call:e=>e,program:e=>`程序 ${e}`,killedCall:e=>`${e}（已要求停止）`,freezing:e=>`${e}（正在冻结）`,unfreezable:e=>`${e}（无法冻结）`,externalSubagent:()=>"外部子代理"},inSubagent:e=>`${e}（子代理）`,andMore:e=>`另有 ${e} 项`,safeToClose:"已全部停下，可以放心合上电脑。",jobsRun:e=>`仍在后台运行：${e.join("、")}`,jobsFrozen:e=>`已在后台冻结：${e.join("、")}`,restarted:"DSH 在任务完成前重启过，恢复时会向模型发送一条简短说明。",redirecting:"暂停生效后，任务将立即转向你的新消息。",awaitsUser:"你现在就可以作答，答复会在恢复后生效。",waitingMessages:e=>`${e} 条消息将在恢复后送达。`},cancelled:{at:e=>`于 ${e}`,killed:e=>`已终止 ${e} 个调用，请检查是否留下副作用。`,subagents:e=>`已停止 ${e} 个子代理。`,kept:e=>`${e} 条排队消息会先于你的下一条消息运行。`,dropped:e=>`已丢弃 ${e} 条排队消息。`,drop:"丢弃排队消息"},overview:{title:"任务",close:"关闭",pauseAll:"全部暂停",resumeAll:"全部恢复",empty:"没有运行中或已暂停的任务。",paused:e=>`${e} 个已暂停`,running:e=>`${e} 个运行中`,subagent:"子代理",more:e=>`另有 ${e} 个较早的任务未显示，“全部暂停”和“全部恢复”对它们同样有效。`},settings:{title:"任务控制",intro:e=>`更改立即生效。按 ${e} 可暂停或恢复当前任务。`,defaultMode:{name:"默认暂停方式",hint:"用于暂停按钮和 /pause。安全方式会等运行中的调用结束，冻结会挂起它们，强制方式会终止它们。",values:{safe:"安全",freeze:"冻结",force:"强制"}},safeReasoning:{name:"安全暂停时的推理",hint:"被中断的回答会在恢复时重新请求，因此会再消耗一次 token。",values:{wait:"等它结束",stop:"立即中断"}},language:{name:"命令回复的语言",hint:"用于 /pause、/resume、/cancel 和 /jobs。按钮和状态栏跟随 DSH 的语言。",values:{auto:"自动",en:"English",zh:"中文"}},notifications:{name:"在此浏览器中通知",hint:"任务自行暂停、自动恢复或失败时通知你。需要保留一个 DSH 标签页。",denied:"浏览器未允许通知。请在此网站的浏览器设置中允许通知，然后重试。",unsupported:"此浏览器在当前页面不提供通知。通知需要 https 或 localhost。"},recoveryTitle:"故障恢复",recovery:{enabled:{name:"自动从故障中恢复",hint:"重试 DSH 已放弃的模型请求；密钥无效或余额不足时暂停任务。"},maxAttempts:{name:"暂停前的重试次数",hint:"0 到 100。等待时间从 3 秒逐步增至 5 分钟。"},afterRestart:{name:"DSH 重启后",hint:"仅当任务停止不足 15 分钟，且没有结果未知的调用时，才会继续。",values:{pause:"保持暂停",continue:"继续运行"}},continueCutOff:{name:"续写被截断的回答",hint:"当回答达到输出上限时。"},maxContinuations:{name:"每条消息的续写次数",hint:"1 到 20。"},pauseOnRepetition:{name:"重复时暂停",hint:"当同一调用连续十次返回相同结果时。"}},templatesTitle:"发给模型的消息",templatesIntro:"每条消息的开头。具体事实（如哪个调用或作业）总会附在其后。",reset:"重置",templates:{resumedAfterRestart:"重启后恢复",redirectedAfterRestart:"重启后收到新消息",skipped:"调用被跳过",skippedForMessage:"调用因新消息被跳过",jobKilled:"后台作业被终止",cutOff:"回答被截断"}}};var K={en:Ct,zh:Pt};var ct=(0,J.createContext)(null);function g(){let e=(0,J.useContext)(ct);if(!e)throw new Error("dsh-task-control: a component was rendered outside its slot");return e}function p(){let{language:e}=g();return K[(0,J.useSyncExternalStore)(e.subscribe,e.get)]}function P(e){let{state:t}=g().link;return(0,J.useSyncExternalStore)(t.subscribe,()=>e(t.get()))}function W(e){return P(({tasks:t})=>t.get(e))}function E(){let e=p(),t=P(o=>o.outage);return t?t.reason??e.unreachable:void 0}function Nt(e){let t=p(),{sessions:o}=g(),n=(0,J.useSyncExternalStore)(o.subscribe,()=>o.titleOf(e)),s=P(({tasks:r})=>r.get(e)?.title);return n||s||t.untitled}function $(e,t){let o={sessionId:t};async function n(r){e.setRefusal(t,null);let i=await e.send(r);i.ok||e.setRefusal(t,i)}function s(r){return(i=[],a=()=>"rerun")=>{let l=Object.fromEntries(i.map(u=>[u.key,a(u)]));n({op:"resume",target:o,options:i.length>0?{...r,choices:l}:r})}}return{pause:(r={})=>{n({op:"pause",target:o,options:r})},resume:s({}),step:s({step:!0}),clearLimits:()=>{n({op:"command",sessionId:t,input:"pause clear"})},cancel:(r={})=>{n({op:"cancel",target:o,options:r})},dismiss:()=>{n({op:"dismiss",target:o})}}}var pt=require("react/jsx-runtime"),Zo={pause:"M5.5 3.25v9.5M10.5 3.25v9.5",resume:"M4.75 3.1v9.8L12.75 8z",cancel:"M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2",chevron:"M5 6.75l3 3 3-3",close:"M4 4l8 8M12 4l-8 8",check:"M3.25 8.5l3 3 6.5-7",warning:"M8 2.25l6.25 11H1.75zM8 6.5v3M8 11.4v.1",info:"M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 7.5V11M8 5.1v.1",waiting:"M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.75V8l2.1 1.5",flag:"M4 14V2.75h8.25L10.25 6l2 3.25H4",frozen:"M8 1.75v12.5M2.6 4.9l10.8 6.2M2.6 11.1l10.8-6.2M6.4 2.7L8 4.2l1.6-1.5M6.4 13.3L8 11.8l1.6 1.5",retry:"M13.25 8a5.25 5.25 0 1 1-1.9-4.05l1.4 1.3M13 2.25V5.5H9.75",tasks:"M2.25 2.75v4l3.25-2zM8.5 4.75h5.5M2.5 9.5v3.75M5 9.5v3.75M8.5 11.4h5.5"};function M({name:e}){return(0,pt.jsx)("svg",{className:"tc-icon","data-icon":e,viewBox:"0 0 16 16","aria-hidden":"true",children:(0,pt.jsx)("path",{d:Zo[e]})})}var Oe=require("react/jsx-runtime");function f({look:e="plain",isEnabled:t=!0,onPress:o,...n}){function s(r){r.stopPropagation(),t&&o?.(r.currentTarget)}return(0,Oe.jsx)("button",{type:"button",className:"tc-button","data-look":e,"aria-disabled":!t,onClick:s,...n})}function F({icon:e,label:t,...o}){return(0,Oe.jsx)(f,{look:"icon","aria-label":t,title:t,...o,children:(0,Oe.jsx)(M,{name:e})})}var Ae=require("react");function he(e){let[t,o]=(0,Ae.useState)(null),n=(0,Ae.useCallback)(()=>o(null),[]);return t&&!e&&n(),{anchor:t,close:n,trigger:{"aria-haspopup":"menu","aria-expanded":t!==null,onPress:s=>o(t?null:s)}}}var Bt=require("react");var Le=require("react");var pe=require("react"),Et=require("react-dom");function Rt(e,t){let{top:o,bottom:n,right:s}=t.getBoundingClientRect(),{offsetWidth:r,offsetHeight:i}=e,a=n+6+i+8<=window.innerHeight;e.style.top=`${Math.max(8,a?n+6:o-6-i)}px`,e.style.left=`${Math.max(8,Math.min(s,window.innerWidth-8)-r)}px`}var Mt=require("react/jsx-runtime");function $e({anchor:e,focusOn:t,onKeyDown:o,onClose:n,children:s}){let r=(0,pe.useRef)(null);(0,pe.useLayoutEffect)(()=>{let a=r.current;if(!a)return;let l=()=>Rt(a,e);l();let u=new ResizeObserver(l);return u.observe(a),u.observe(document.body),t.map(c=>a.querySelector(c)).find(Boolean)?.focus(),()=>{u.disconnect(),a.contains(document.activeElement)&&e.focus()}},[e,t]),(0,pe.useEffect)(()=>{function a({target:l}){[r.current,e].some(u=>u?.contains(l))||n()}return document.addEventListener("pointerdown",a,!0),()=>document.removeEventListener("pointerdown",a,!0)},[e,n]);function i(a){if(a.stopPropagation(),a.key!=="Escape"||a.nativeEvent.isComposing)return o(a);a.preventDefault(),n()}return(0,Et.createPortal)((0,Mt.jsx)("div",{ref:r,className:"tc-root tc-popup",tabIndex:-1,onKeyDown:i,onClick:a=>a.stopPropagation(),children:s}),document.body)}var I=require("react/jsx-runtime"),en=['[aria-checked="true"]','.tc-menu-item[aria-disabled="false"]',".tc-menu-item"];function ue({anchor:e,label:t,items:o,children:n,onClose:s}){let r=(0,Le.useId)();function i(a){let l=[...a.currentTarget.querySelectorAll('.tc-menu-item[aria-disabled="false"]')],u=l.findIndex(m=>m===document.activeElement),d={ArrowDown:(u+1)%l.length,ArrowUp:u-1,Home:0,End:-1}[a.key];if(d!==void 0)l.at(d)?.focus();else if(a.key==="Tab")s();else return;a.preventDefault()}return(0,I.jsxs)($e,{anchor:e,focusOn:en,onKeyDown:i,onClose:s,children:[n&&(0,I.jsx)("div",{id:r,className:"tc-popup-about",children:n}),(0,I.jsx)("div",{role:"menu","aria-label":t,"aria-describedby":n?r:void 0,children:o.map(a=>(0,I.jsxs)(Le.Fragment,{children:[a.startsGroup&&(0,I.jsx)("hr",{}),(0,I.jsx)(tn,{item:a,onClose:s})]},a.label))})]})}function tn({item:e,onClose:t}){let{label:o,hint:n,tag:s,isChecked:r,isEnabled:i=!0,staysOpen:a,choose:l}=e;return(0,I.jsxs)("button",{type:"button",className:"tc-menu-item",role:r===void 0?"menuitem":"menuitemradio","aria-checked":r,"aria-disabled":!i,tabIndex:-1,onClick:()=>{i&&(a||t(),l?.())},children:[(0,I.jsxs)("span",{className:"tc-menu-line",children:[o,s&&(0,I.jsx)("span",{className:"tc-tag",children:s}),r&&(0,I.jsx)(M,{name:"check"})]}),n&&(0,I.jsx)("span",{className:"tc-hint",children:n})]})}var de=require("react");var Ot=require("react"),be=require("react/jsx-runtime");function Ie({label:e,options:t,value:o,onChange:n}){let s=(0,Ot.useId)();return(0,be.jsx)("div",{className:"tc-switch",role:"radiogroup","aria-label":e,children:t.map(([r,i])=>(0,be.jsxs)("label",{"data-checked":r===o,children:[(0,be.jsx)("input",{type:"radio",name:s,checked:r===o,onChange:()=>n(r)}),i]},r))})}var At=require("react");var on='button, input:not([type="radio"]), input:checked, [tabindex="0"]';function Be(e){if(e.key!=="Tab")return;let t=[...e.currentTarget.querySelectorAll(on)];e.shiftKey&&t.reverse();let o=!t.some(n=>n===e.target);e.target!==t.at(-1)&&!o||(e.preventDefault(),t[0]?.focus())}var oe=require("react/jsx-runtime");function b({icon:e="info",children:t}){return(0,oe.jsxs)("p",{className:"tc-note",children:[(0,oe.jsx)(M,{name:e}),(0,oe.jsx)("span",{children:t})]})}function x({sentences:e}){let t=[...new Set(e)].filter(Boolean);return t.length===0?null:(0,oe.jsx)("div",{className:"tc-warnings",role:"alert",children:t.map(o=>(0,oe.jsx)(b,{icon:"warning",children:o},o))})}var B=require("react/jsx-runtime"),nn=[".tc-field:last-of-type input"];function He({sessionId:e,text:t,input:o,isComplete:n,children:s,...r}){let{link:i}=g(),{close:a}=p().forms,[l,u]=(0,At.useState)(null);async function c(d){if(d.preventDefault(),d.stopPropagation(),!n)return;let m=await i.send({op:"command",sessionId:e,input:o});if(m.ok)return r.onClose();u(m.error.split(`
`,1).join())}return(0,B.jsx)($e,{...r,focusOn:nn,onKeyDown:Be,children:(0,B.jsxs)("form",{className:"tc-form","aria-label":t.name,onSubmit:d=>{c(d)},children:[(0,B.jsxs)("div",{children:[(0,B.jsx)("h2",{children:t.name}),(0,B.jsx)("p",{className:"tc-hint",children:t.hint})]}),s,(0,B.jsx)(x,{sentences:[l]}),(0,B.jsxs)("div",{className:"tc-form-actions",children:[(0,B.jsx)(f,{onPress:r.onClose,children:a}),(0,B.jsx)(f,{type:"submit",look:"primary",isEnabled:n,children:t.submit})]})]})})}function we({text:{label:e,example:t},value:o,onChange:n}){return(0,B.jsxs)("label",{className:"tc-field",children:[e,(0,B.jsx)("input",{className:"tc-input",value:o,placeholder:p().forms.example(t),autoCapitalize:"off",autoComplete:"off",spellCheck:!1,onChange:({target:s})=>n(s.value)})]})}var j=require("react/jsx-runtime");function sn(e){let t=p().forms.timed,[o,n]=(0,de.useState)("for"),[s,r]=(0,de.useState)(""),i=W(e.sessionId)?.pause?"safe wait":"";return(0,j.jsxs)(He,{...e,text:t,input:`pause ${i} ${o} ${s}`,isComplete:s.trim()!=="",children:[(0,j.jsx)(Ie,{label:t.name,options:[["for",t.clauses.for],["until",t.clauses.until]],value:o,onChange:n}),(0,j.jsx)(we,{text:t[o],value:s,onChange:r})]})}function rn(e){let t=p().forms.budget,[o,n]=(0,de.useState)("");return(0,j.jsx)(He,{...e,text:t,input:`pause after ${o}`,isComplete:o.trim()!=="",children:(0,j.jsx)(we,{text:t.amount,value:o,onChange:n})})}function an(e){let t=p().forms.breakpoint,[o,n]=(0,de.useState)("bash"),[s,r]=(0,de.useState)("");return(0,j.jsxs)(He,{...e,text:t,input:`pause before ${o} ${s}`,isComplete:o.trim()!=="",children:[(0,j.jsx)(we,{text:t.tool,value:o,onChange:n}),(0,j.jsx)(we,{text:t.contains,value:s,onChange:r})]})}var $t={timed:sn,budget:rn,breakpoint:an};var Lt=[{strength:"safeWait",options:{mode:"safe",reason:"wait"}},{strength:"safeStop",options:{mode:"safe",reason:"stop"}},{strength:"freeze",options:{mode:"freeze"}},{strength:"force",options:{mode:"force"}}];function It({mode:e,reason:t},{defaultMode:o,safeReasoning:n}){return e===o&&(t??n)===n}var ut=require("react/jsx-runtime");function Ht({task:e,...t}){let o=p(),n=P(({snapshot:m})=>m?.settings),s=$(g().link,t.sessionId),[r,i]=(0,Bt.useState)(null);if(r){let m=$t[r];return(0,ut.jsx)(m,{...t})}let a=e?.can.pause??!1,l=e?.pause?.owner===t.sessionId,u=l&&e.jobs.some(({frozen:m,canFreeze:v})=>v&&!m),c=m=>({label:`${o.forms[m].name}…`,staysOpen:!0,choose:()=>i(m)}),d=Lt.map(({strength:m,options:v})=>({label:o.modes[m].name,hint:o.modes[m].hint,tag:n&&It(v,n)?o.controls.isDefault:void 0,isEnabled:a||m==="freeze"&&u,choose:()=>s.pause(v)}));return d.push({...c("timed"),startsGroup:!0,isEnabled:a||l}),e?.parentId||d.push(c("budget"),c("breakpoint")),e?.limits&&d.push({label:o.limits.clearAll,choose:s.clearLimits}),(0,ut.jsx)(ue,{anchor:t.anchor,label:o.controls.modes,items:d,onClose:t.onClose})}var zt=require("react");function ne({units:e},t){let o=Math.max(0,Math.floor(t/1e3)),n=Math.floor(o/60);return n===0?`${o} ${e.seconds}`:n<60?`${n} ${e.minutes} ${o%60} ${e.seconds}`:`${Math.floor(n/60)} ${e.hours} ${n%60} ${e.minutes}`}function X({locale:e},t){let o=new Date(t),n=[o.getHours(),o.getMinutes()].map(s=>String(s).padStart(2,"0")).join(":");return o.toDateString()===new Date().toDateString()?n:`${o.toLocaleDateString(e,{month:"short",day:"numeric"})} ${n}`}function k(e,t){let o=Array.from(e);return o.length>t?`${o.slice(0,t).join("")}…`:e}function De({name:e,purpose:t,detail:o}){let n=(o.startsWith("{")?t:o).replaceAll(/\s+/g," ").trim();return k(n||e,60)}function Dt(e,{error:t,needConfirmation:o}){return o?e.callsChanged:t}var Fe=require("react");function ve(){let[,e]=(0,Fe.useReducer)(t=>t+1,0);return(0,Fe.useEffect)(()=>{let t=setInterval(e,1e3);return()=>clearInterval(t)},[]),g().link.now()}var dt=require("react/jsx-runtime");function Y({to:e,say:t}){let o=Math.ceil((e-ve())/1e3);return(0,dt.jsx)("span",{className:"tc-ticking",children:t(ne(p(),o*1e3))})}function Ft({since:e}){return(0,dt.jsx)("span",{className:"tc-ticking",children:ne(p(),ve()-e)})}var S=require("react/jsx-runtime"),Vt={lines:3,characters:160};function xe({call:e,children:t}){let o=p().calls,[n,s]=(0,zt.useState)(!1),{detail:r,detailOmitted:i}=e,a=k(r.split(`
`,Vt.lines).join(`
`),Vt.characters),l=a!==r||i>0;return(0,S.jsxs)("li",{className:"tc-call",children:[(0,S.jsxs)("div",{className:"tc-call-text",children:[(0,S.jsx)(mt,{call:e}),(0,S.jsx)("code",{className:"tc-code",children:n?r:a}),l&&(0,S.jsxs)("p",{className:"tc-hint",children:[n&&i>0&&`${o.omitted(i)} `,(0,S.jsx)(f,{look:"link",onPress:()=>s(!n),children:n?o.showLess:o.showAll})]}),"expiresAt"in e&&e.expiresAt!==null&&(0,S.jsx)("p",{className:"tc-hint",children:(0,S.jsx)(Y,{to:e.expiresAt,say:o.expires})})]}),t]})}function mt({call:e}){let t=p().calls;return(0,S.jsxs)("p",{className:"tc-call-heading",children:[(0,S.jsxs)("span",{className:"tc-one-line",children:[(0,S.jsx)("bdi",{children:e.name}),e.purpose&&(0,S.jsxs)(S.Fragment,{children:[" · ",(0,S.jsx)("bdi",{children:e.purpose})]})]}),"interrupted"in e&&(0,S.jsx)("span",{className:"tc-tag","data-warns":e.interrupted||e.atBreakpoint,children:e.interrupted?t.interrupted:e.atBreakpoint?t.atBreakpoint:t.held}),"expiresAt"in e&&(0,S.jsx)("span",{className:"tc-tag",children:t.frozen})]})}var se=require("react/jsx-runtime");function Kt({calls:e,onResume:t,onStep:o,...n}){let{calls:s,bar:r}=p(),a=[{label:e.some(({interrupted:l})=>l)?s.rerun:s.run,hint:s.runHint,choose:()=>t("rerun")},{label:s.skip,hint:s.skipHint,choose:()=>t("skip")},{label:r.step,hint:r.stepHint,choose:o},{label:s.stay}];return(0,se.jsx)(ue,{...n,label:s.due(e.length),items:a,children:(0,se.jsx)("ul",{className:"tc-menu-calls",children:e.map(l=>(0,se.jsxs)("li",{children:[(0,se.jsx)(mt,{call:l}),(0,se.jsx)("code",{className:"tc-code",children:k(l.detail,120)})]},l.key))})})}var ye=require("react");function ft(e){return e?.closest("[data-conversation-scroll]")??null}function Wt(e){return e?.closest("[data-composer-seat]")??null}function jt(e){let[t,o]=(0,ye.useState)(null);return(0,ye.useLayoutEffect)(()=>{let n=e?.closest('[data-chain-overlay-fallback="conversation.composer"]');if(!n)return;let s=document.createElement("div");s.className="tc-seat",n.before(s);let r=()=>o(n.style.display==="none"?s:null),i=new MutationObserver(r);return i.observe(n,{attributeFilter:["style"]}),r(),()=>{i.disconnect(),s.remove()}},[e]),t}function _t(e,t){(0,ye.useLayoutEffect)(()=>{if(!t)return;let o=ft(e);return o?.setAttribute("data-tc-paused",""),()=>o?.removeAttribute("data-tc-paused")},[e,t])}var re="F8";function gt(e){return[...(ft(e)??document).querySelectorAll(`.tc-controls [aria-keyshortcuts="${re}"]`)].find(n=>n.offsetParent!==null)}function Ut(){function e(t){let o=t.altKey||t.ctrlKey||t.metaKey||t.shiftKey;t.key!==re||o||t.repeat||t.isComposing||t.defaultPrevented||document.activeElement?.closest('[aria-modal="true"]')||(t.preventDefault(),gt(document.activeElement)?.click())}return document.addEventListener("keydown",e),()=>document.removeEventListener("keydown",e)}var G=require("react/jsx-runtime"),ln={pause:!1,resume:!1,cancel:!1};function Ve({sessionId:e,task:t,label:o,hasShortcut:n=!1}){let s=p().controls,r=E(),i=$(g().link,e),a=t&&!r?t.can:ln,l=t?.calls??[],u=a.resume&&l.length>0,c=he(!r),d=he(u),m=t?.pause?"resume":"pause";function v(h){let R=n&&h===m;return{icon:h,label:s[h],isEnabled:a[h],title:r??(R?s.withShortcut(s[h],re):s[h]),"aria-keyshortcuts":R?re:void 0,"data-control":h}}return(0,G.jsxs)("fieldset",{className:"tc-root tc-controls","aria-label":o,"data-phase":t?.phase??"idle",children:[(0,G.jsx)(F,{...v("pause"),onPress:()=>i.pause()}),(0,G.jsx)(F,{icon:"chevron",label:s.modes,isEnabled:!r,"data-control":"modes",...c.trigger}),(0,G.jsx)(F,{...v("resume"),...u?d.trigger:{onPress:()=>i.resume()}}),(0,G.jsx)(F,{...v("cancel"),onPress:()=>i.cancel()}),c.anchor&&(0,G.jsx)(Ht,{anchor:c.anchor,sessionId:e,task:t,onClose:c.close}),d.anchor&&(0,G.jsx)(Kt,{anchor:d.anchor,calls:l,onResume:h=>i.resume(l,()=>h),onStep:()=>i.step(l),onClose:d.close})]})}var qt=require("react/jsx-runtime");function ze({sessionId:e}){let t=p().controls.group;return(0,qt.jsx)(Ve,{sessionId:e,task:W(e),label:t,hasShortcut:!0},e)}function Ke({phase:e,retry:t,failure:o,cancelled:n}){return e==="running"&&t?"retrying":e!=="idle"?e:o!==null?"failed":n?"cancelled":"idle"}var Gt=require("react");function We(e,t){(0,Gt.useEffect)(()=>{if(!e)return;let o=null,n=()=>o=document.activeElement?.closest(".tc-root")?document.activeElement:null,s=()=>queueMicrotask(()=>{o?.isConnected&&o!==document.activeElement&&(o=null)}),r=new MutationObserver(()=>{!o||o.isConnected||(o=null,document.activeElement===document.body&&t(e))});return e.addEventListener("focusin",n),e.addEventListener("focusout",s),r.observe(e,{childList:!0,subtree:!0}),()=>{e.removeEventListener("focusin",n),e.removeEventListener("focusout",s),r.disconnect()}},[e,t])}var _=require("react/jsx-runtime"),cn={pausing:"waiting",paused:"pause",retrying:"retry",cancelled:"cancel"};function me({status:e,subtitle:t,actions:o,children:n}){let s=p();return(0,_.jsxs)("section",{className:"tc-bar","data-status":e,"aria-label":s.bar.label,children:[(0,_.jsxs)("div",{className:"tc-bar-head",children:[(0,_.jsx)(M,{name:cn[e]}),(0,_.jsxs)("p",{className:"tc-bar-title",children:[(0,_.jsx)("strong",{children:s.phase[e]}),(0,_.jsx)("span",{className:"tc-hint",children:t})]}),(0,_.jsx)("div",{className:"tc-bar-actions",children:o})]}),(0,_.jsx)("div",{className:"tc-bar-body",children:n})]})}var ie=require("react/jsx-runtime");function je({jobs:e}){let t=p().bar,o=r=>e.filter(({frozen:i})=>i===r).map(({id:i,label:a})=>k(a||i,60)),[n,s]=[o(!0),o(!1)];return(0,ie.jsxs)(ie.Fragment,{children:[n.length>0&&(0,ie.jsx)(b,{icon:"frozen",children:t.jobsFrozen(n)}),s.length>0&&(0,ie.jsx)(b,{icon:"waiting",children:t.jobsRun(s)})]})}function U(e){let t=p(),o=P(({refusals:s})=>s.get(e)),n=W(e)?.problems??[];return o?[Dt(t,o),...n]:n}var O=require("react/jsx-runtime");function Jt({task:e,report:t}){let o=p(),n=U(e.sessionId),s=$(g().link,e.sessionId),{at:r,killed:i,stoppedSubagents:a,keptMessages:l,droppedMessages:u}=t;return(0,O.jsxs)(me,{status:"cancelled",subtitle:o.cancelled.at(X(o,r)),actions:(0,O.jsx)(F,{icon:"close",label:o.dismiss,onPress:s.dismiss}),children:[(0,O.jsx)(x,{sentences:n}),i.length>0&&(0,O.jsxs)(O.Fragment,{children:[(0,O.jsx)(b,{icon:"warning",children:o.cancelled.killed(i.length)}),(0,O.jsx)("ul",{className:"tc-calls",tabIndex:0,children:i.map(c=>(0,O.jsx)(xe,{call:c},c.key))})]}),a>0&&(0,O.jsx)(b,{children:o.cancelled.subagents(a)}),l>0&&(0,O.jsxs)(b,{children:[o.cancelled.kept(l)," ",(0,O.jsx)(f,{look:"link",onPress:()=>s.cancel({clear:!0}),children:o.cancelled.drop})]}),u>0&&(0,O.jsx)(b,{children:o.cancelled.dropped(u)}),(0,O.jsx)(je,{jobs:e.jobs})]})}var Xt=require("react");var V=require("react/jsx-runtime"),ht=3;function Yt({sessionId:e,limits:t}){let o=p(),n=E(),{clearLimits:s}=$(g().link,e),[r,i]=(0,Xt.useState)(!1),{steps:a,tokens:l,until:u,breakpoints:c}=t,d=[...a===null?[]:[o.limits.steps(a)],...l===null?[]:[o.limits.tokens(l)]];return(0,V.jsx)(b,{icon:"flag",children:(0,V.jsxs)("span",{className:"tc-limits",children:[u===null?d.length>0&&(0,V.jsx)("span",{children:o.limits.after(d)}):(0,V.jsx)(Y,{to:u,say:m=>o.limits.after([...d,m])}),c.length>0&&(0,V.jsxs)("span",{children:[o.limits.before,c.slice(0,r?void 0:ht).map(({tool:m,text:v})=>(0,V.jsxs)("span",{children:[" ",(0,V.jsx)("code",{className:"tc-chip",children:k(`${m} ${v}`.trim(),r?1/0:30)})]},`${m} ${v}`))]}),c.length>ht&&(0,V.jsx)(f,{look:"link",onPress:()=>i(!r),children:r?o.calls.showLess:o.bar.andMore(c.length-ht)}),(0,V.jsx)(f,{look:"link","aria-label":o.limits.clearAll,isEnabled:!n,onPress:s,children:o.limits.clear})]})})}var oo=require("react");var Zt=require("react/jsx-runtime");function Qt({call:e,choice:t,onChange:o}){let n=p().calls,s=[["rerun",e.interrupted?n.rerun:n.run],["skip",n.skip]],r=n.choiceFor(e.purpose||De(e));return(0,Zt.jsx)(Ie,{label:r,options:s,value:t,onChange:o})}var q=require("react/jsx-runtime");function eo({task:{sessionId:e,phase:t,can:o,calls:n},pause:s,choiceFor:r}){let i=p().bar,{link:a,sessions:l}=g(),u=E(),c=$(a,e),d=t==="paused",m=!d&&s.cause==="user";return(0,q.jsxs)(q.Fragment,{children:[!d&&s.strength!=="force"&&(0,q.jsx)(f,{isEnabled:o.pause&&!u,onPress:()=>c.pause({mode:"force"}),children:i.stopNow}),o.resume&&(d||s.cause==="step")&&(0,q.jsx)(f,{title:i.stepHint,isEnabled:d&&!u,onPress:()=>c.step(n,r),children:i.step}),o.resume&&(0,q.jsxs)(f,{look:m?"plain":"primary",isEnabled:!u,onPress:()=>c.resume(n,r),children:[!m&&(0,q.jsx)(M,{name:"resume"}),m?i.undo:i.resume]}),s.owner!==e&&(0,q.jsx)(f,{onPress:()=>l.open(s.owner),children:i.openParent})]})}var ae=require("react/jsx-runtime");function to({pause:{cause:e,detail:t}}){let o=p(),n=e==="user"?"":o.causes[e].advice;return n?(0,ae.jsxs)(b,{icon:"warning",children:[n,t&&(0,ae.jsx)("code",{className:"tc-code",children:t})]}):null}function _e({resumesAt:e,calls:t}){let o=p(),n=X(o,e);return t.some(({interrupted:s,atBreakpoint:r})=>s||r)?(0,ae.jsx)(b,{icon:"warning",children:o.bar.staysPaused(n)}):(0,ae.jsx)(b,{icon:"waiting",children:(0,ae.jsx)(Y,{to:e,say:s=>o.bar.resumesAt(n,s)})})}var ke=require("react/jsx-runtime"),bt=4;function Ue({task:{sessionId:e,waitingFor:t}}){let o=p(),n=ve();function s({kind:r,call:i,sessionId:a,since:l}){let u=o.bar.awaited[r](i?De(i):""),c=a!==e&&r!=="externalSubagent";return o.bar.waitingFor(c?o.bar.inSubagent(u):u,ne(o,n-l))}return(0,ke.jsxs)("ul",{className:"tc-waiting",children:[t.slice(0,bt).map(r=>(0,ke.jsx)("li",{children:s(r)},r.call?.key??`${r.kind} ${r.sessionId}`)),t.length>bt&&(0,ke.jsx)("li",{children:o.bar.andMore(t.length-bt)})]})}var y=require("react/jsx-runtime");function no({task:e,pause:t}){let o=p(),n=E(),s=U(e.sessionId),[r,i]=(0,oo.useState)(new Map),a=({key:l})=>r.get(l)??"rerun";return(0,y.jsxs)(me,{status:e.phase==="paused"?"paused":"pausing",subtitle:o.bar.since(pn(o,e,t),X(o,t.since)),actions:(0,y.jsx)(eo,{task:e,pause:t,choiceFor:a}),children:[(0,y.jsx)(x,{sentences:[n,...s]}),(0,y.jsx)(to,{pause:t}),t.resumesAt!==null&&(0,y.jsx)(_e,{resumesAt:t.resumesAt,calls:e.calls}),e.waitingFor.length>0&&(0,y.jsx)(Ue,{task:e}),e.calls.length>1&&(0,y.jsx)(b,{children:o.calls.due(e.calls.length)}),e.calls.length+e.frozenCalls.length>0&&(0,y.jsxs)("ul",{className:"tc-calls",tabIndex:e.calls.length>0?void 0:0,children:[e.frozenCalls.map(({call:l,expiresAt:u})=>(0,y.jsx)(xe,{call:{...l,expiresAt:u}},l.key)),e.calls.map(l=>(0,y.jsx)(xe,{call:l,children:(0,y.jsx)(Qt,{call:l,choice:a(l),onChange:u=>i(new Map(r).set(l.key,u))})},l.key))]}),e.calls.some(({interrupted:l})=>l)&&(0,y.jsx)(b,{icon:"warning",children:o.calls.unknownOutcome}),t.redirecting&&(0,y.jsx)(b,{children:o.bar.redirecting}),t.restarted&&(0,y.jsx)(b,{children:o.bar.restarted}),e.awaitsUser&&(0,y.jsx)(b,{children:o.bar.awaitsUser}),e.waitingMessages>0&&(0,y.jsx)(b,{children:o.bar.waitingMessages(e.waitingMessages)}),(0,y.jsx)(je,{jobs:e.jobs}),t.safeToClose&&(0,y.jsx)(b,{icon:"check",children:o.bar.safeToClose})]})}function pn(e,t,{cause:o,detail:n,owner:s,strength:r}){return o==="breakpoint"?e.bar.withDetail(e.causes.breakpoint.name,k(n,40)):o!=="user"?e.causes[o].name:s===t.sessionId?e.modes[r].name:e.bar.withParent}var Q=require("react/jsx-runtime");function so({task:e,retry:t}){let o=p().retry,n=E(),s=U(e.sessionId),{resume:r}=$(g().link,e.sessionId);return(0,Q.jsxs)(me,{status:"retrying",subtitle:(0,Q.jsx)(wt,{retry:t}),actions:(0,Q.jsx)(f,{isEnabled:e.can.resume&&!n,onPress:()=>r(),children:o.now}),children:[(0,Q.jsx)(x,{sentences:[n,...s]}),t.error&&(0,Q.jsx)(b,{children:t.error})]})}function wt({retry:{attempt:e,maxAttempts:t,at:o}}){let n=p().retry;return o===null?n.underWay(e,t):(0,Q.jsx)(Y,{to:o,say:s=>n.due(e,t,s)})}var ro=require("react");var Se=require("react/jsx-runtime");function io({sessionId:e}){let t=p(),{link:o}=g(),n=P(({outage:c})=>c?.reason),s=U(e),[r,i]=(0,ro.useState)([]),a=P(({refusals:c})=>c.has(e)),l=n?[n]:s;if(!a&&l.every(c=>r.includes(c)))return null;function u(){i(l),o.setRefusal(e,null)}return(0,Se.jsxs)("section",{className:"tc-bar tc-trouble","aria-label":t.bar.label,children:[(0,Se.jsx)(x,{sentences:l}),(0,Se.jsx)(F,{icon:"close",label:t.dismiss,onPress:u})]})}var D=require("react/jsx-runtime");function lo({sessionId:e}){let{link:t}=g(),o=p(),n=W(e),[s,r]=(0,qe.useState)(null),i=jt(s);(0,qe.useEffect)(()=>t.watch(e),[t,e]),_t(s,n?.phase==="paused"),We(Wt(s),un);let a=(0,D.jsxs)("div",{className:"tc-root tc-dock",children:[(0,D.jsx)("output",{className:"tc-unseen",children:n&&o.phase[Ke(n)]}),n?.pause?(0,D.jsx)(no,{task:n,pause:n.pause}):n?.retry?(0,D.jsx)(so,{task:n,retry:n.retry}):n?.cancelled?(0,D.jsx)(Jt,{task:n,report:n.cancelled}):(0,D.jsx)(io,{sessionId:e}),n?.limits&&(0,D.jsx)("section",{className:"tc-limits-line","aria-label":o.limits.label,children:(0,D.jsx)(Yt,{sessionId:e,limits:n.limits})}),i&&(0,D.jsx)(ze,{sessionId:e})]},e);return(0,D.jsx)("div",{ref:r,className:"tc-dock",children:i?(0,ao.createPortal)(a,i):a})}function un(e){gt(e)?.focus()}function co({locale:e}){return{get:()=>e.getSnapshot().active.startsWith("zh")?"zh":"en",subscribe:t=>e.subscribe(t)}}function po(e){let t=()=>e.get("sessions"),o=()=>e.get("uiWorkspace");return{titleOf:n=>t()?.list.getSnapshot().byId[n]?.title,subscribe:n=>t()?.list.subscribe(n)??(()=>{}),open(n){try{return o()?.openSession?o()?.openSession?.(n):t()?.open?.(n),!0}catch{return!1}}}}function uo(e,t){let o=document.createElement("style");document.head.append(o);function n(){let r=[...e.get().tasks.values()].filter(({phase:a})=>a==="paused"),i=dn(r.map(({sessionId:a})=>a),K[t.get()].phase.paused);i!==o.textContent&&(o.textContent=i)}let s=[e.subscribe(n),t.subscribe(n)];return()=>{for(let r of s)r();o.remove()}}function dn(e,t){if(e.length===0)return"";let n=`:is(${e.map(s=>`[data-row-key=${CSS.escape(`session:${s}`)}]`).join()}) > span:first-child`;return`
    ${n} > * { display: none }
    ${n}::before {
      content: '' / '${t}';
      box-sizing: border-box;
      width: 8px;
      height: 10px;
      border-inline: 3px solid var(--dsw-alias-state-warn-label);
    }`}function mo(e){return 6-(Reflect.get(window,"__DSH_BOOT__")?.entries?.some(({id:s})=>s==="@deepseek-ai/dsh-client-hmr")?e:0)>=2}var Ge=class{#e;#o=new Set;constructor(t){this.#e=t}get=()=>this.#e;subscribe=t=>(this.#o.add(t),()=>this.#o.delete(t));update(t){this.#e={...this.#e,...t};for(let o of this.#o)o()}};var mn="/api/task-control";async function Je(e,t){try{let n=await fetch(mn,{method:"POST",headers:{"content-type":"application/json"},body:JSON.stringify(e),signal:t}),s=await n.json();if(s.reply===void 0)return{outage:{}};let r=e.action.op==="poll"&&s.reply?.ok===!1;return n.status!==503&&!r?{answer:s}:{outage:{reason:s.reply?.ok===!1?s.reply.error:void 0}}}catch{return{outage:{}}}}var fn=15e3,gn=250,hn=1e3,bn=1e4;async function go({lang:e,watch:t,isLong:o,signal:n,report:s}){let r;for(;!n.aborted;){let i=AbortSignal.any([n,AbortSignal.timeout(fn)]),a=await Je({lang:e,action:{op:"poll",version:o?r:void 0,watch:t}},i);if(n.aborted)return;if("answer"in a){let{snapshot:l}=a.answer;l&&l.version!==r&&s(a),r=l?.version??r,o||await fo(gn)}else r?r=void 0:(s(a),await fo(a.outage.reason?bn:hn))}}function fo(e){return new Promise(t=>setTimeout(t,e))}var ho={snapshot:null,tasks:new Map,clockOffset:0,outage:null,refusals:new Map};function bo(e,t){if(e.snapshot&&vt(t.version,e.snapshot.version))return e;let o=new Map(t.tasks.map(s=>{let r=e.tasks.get(s.sessionId);return[s.sessionId,r&&JSON.stringify(r)===JSON.stringify(s)?r:s]})),n=new Map([...e.refusals].filter(([s])=>o.get(s)?.phase===e.tasks.get(s)?.phase));return{snapshot:t,tasks:o,refusals:n,clockOffset:t.now-Date.now(),outage:null}}function vt(e,t){let[o,n]=e.split(":"),[s,r]=t.split(":");return o===s&&Number(n)<Number(r)}var wo=({visibleSince:e,standsBy:t})=>e!==null||t,Xe=class{#e=new BroadcastChannel("dsh-task-control/1");#o=String(Math.random());#n={visibleSince:null,standsBy:!1,watch:[]};#t=new Map;#r=0;#s;#a=new AbortController;#c=setInterval(()=>this.#m(),2e3);constructor(t){this.#s=t}join(t){let{signal:o}=this.#a,n=()=>{let r=document.visibilityState==="visible"?this.#n.visibleSince??Date.now():null;this.#i({visibleSince:r,standsBy:t.get()})};this.#e.addEventListener("message",({data:s})=>this.#d(s)),document.addEventListener("visibilitychange",n,{signal:o}),window.addEventListener("pageshow",n,{signal:o}),window.addEventListener("pagehide",()=>this.#l(),{signal:o}),o.addEventListener("abort",t.subscribe(n)),n()}leave(){this.#l(),this.#a.abort(),clearInterval(this.#c),this.#e.close()}audience(){let t=({visibleSince:n})=>n??Number.MAX_SAFE_INTEGER,o=[[this.#o,this.#n],...this.#t].filter(([,n])=>wo(n)).toSorted(([n,s],[r,i])=>t(s)-t(i)||Number(n)-Number(r));if(o[0]?.[0]===this.#o)return{tabs:o.map(([n,{visibleSince:s}])=>`${n} ${s}`),openTabs:this.#t.size+1,watch:[...new Set(o.flatMap(([,{watch:n}])=>n))].toSorted()}}setWatch(t){this.#i({watch:t})}share(t){this.#u({kind:"news",news:t})}#i(t){this.#n={...this.#n,...t},this.#p(),this.#s.changed()}#l(){this.#i({visibleSince:null,standsBy:!1}),this.#u({kind:"gone",id:this.#o})}#d(t){if(t.kind==="news")return this.#s.heard(t.news);t.kind==="gone"?this.#t.delete(t.id):((this.#n.visibleSince===null&&t.wantsAnswer||!this.#t.has(t.id))&&this.#p(),this.#t.set(t.id,{...t.presence,heardAt:performance.now()})),this.#s.changed()}#m(){if(!wo(this.#n))return;let t=performance.now();for(let[o,{heardAt:n}]of this.#t)t-n>5e3&&n<this.#r&&this.#t.delete(o);this.#r=t,this.#p(!0),this.#s.changed()}#p(t=!1){this.#u({kind:"here",id:this.#o,presence:this.#n,wantsAnswer:t})}#u(t){this.#e.postMessage(t)}};var wn=6e4,Ye=class{state=new Ge(ho);#e;#o;#n=new Set;#t;#r=[];#s;constructor(t,o){this.#e=t,this.#o=o}open(){let t=new Xe({changed:()=>this.#c(),heard:n=>this.#i(n,!1)});this.#t=t,t.join(this.#o);let o=this.#e.subscribe(()=>this.#c());return()=>{o(),t.leave(),this.#t=void 0}}watch(t){return this.#a([...this.#r,t]),()=>this.#a(this.#r.toSpliced(this.#r.indexOf(t),1))}onPolled(t){return this.#n.add(t),()=>this.#n.delete(t)}async send(t){let o=this.#e.get(),n=await Je({lang:o,action:t},AbortSignal.timeout(wn)),s={ok:!1,error:K[o].noAnswer};if("outage"in n)return{...s,error:n.outage.reason??s.error};let{reply:r,snapshot:i}=n.answer;return i&&this.#l(i,[]),r??s}setRefusal(t,o){let n=new Map(this.state.get().refusals);if(o)n.set(t,o);else if(!n.delete(t))return;this.state.update({refusals:n})}now(){return Date.now()+this.state.get().clockOffset}#a(t){this.#r=t,this.#t?.setWatch(t)}#c(){let t=this.#t?.audience(),o=this.#e.get(),n=t&&JSON.stringify([t,o]);if(n===this.#s?.key||(this.#s?.stop.abort(),this.#s=void 0,!t||!n))return;let{watch:s}=t;this.#s={key:n,stop:new AbortController},go({lang:o,watch:s,isLong:mo(t.openTabs),signal:this.#s.stop.signal,report:r=>{this.#t?.share({outcome:r,watch:s}),this.#i({outcome:r,watch:s},!0)}})}#i({outcome:t,watch:o},n){if("outage"in t)return this.state.update({outage:t.outage});let{snapshot:s}=t.answer;if(s){this.#l(s,o);for(let r of this.#n)r(s,n)}}#l(t,o){let n=s=>o.includes(s)||t.tasks.some(r=>r.sessionId===s);t.moreTasks>0&&!this.#r.every(n)||this.state.update(bo(this.state.get(),t))}};function vo(e,t,o){let n=new Map(t.tasks.map(s=>[s.sessionId,s]));return o.tasks.filter(({parentId:s})=>s===null).flatMap(s=>{let{sessionId:r,phase:i,pause:a,recoveredAt:l,failure:u}=s,c=n.get(r),d=h=>c!==void 0||h>=t.now,m=[],v=(h,R)=>m.push({task:s,key:`${r} ${h}`,sentence:R});if(i==="paused"&&a&&a.cause!=="user"&&a.cause!=="step"&&d(a.since)){let h=c?.phase==="paused"&&c.pause?.since===a.since&&c.pause.cause===a.cause,R=e.notices.paused(e.causes[a.cause].name);h||v(`paused ${a.since}`,`${R}
${k(a.detail,200)}`.trim())}return l!==null&&l!==c?.recoveredAt&&d(l)&&v(`recovered ${l}`,e.notices.recovered),u!==null&&u!==c?.failure&&v(`failed ${o.version}`,e.notices.failed(k(u,200))),m})}var fe="dsh-task-control.notifications",xo=()=>"Notification"in window&&window.isSecureContext,Z={get:()=>xo()&&Notification.permission==="granted"&&localStorage.getItem(fe)!==null,subscribe(e){return window.addEventListener("storage",e),window.addEventListener(fe,e),()=>{window.removeEventListener("storage",e),window.removeEventListener(fe,e)}},async set(e){return xo()?e&&await Notification.requestPermission()!=="granted"?"denied":(e?localStorage.setItem(fe,"on"):localStorage.removeItem(fe),window.dispatchEvent(new Event(fe)),null):"unsupported"}};function yo({language:e,link:t,sessions:o}){let n,s=new Set;return t.onPolled((r,i)=>{let a=n;if(a&&vt(r.version,a.version))return;n=r;let l=K[e.get()],u=vo(l,a??{now:0,tasks:[]},r).filter(({key:c})=>!s.has(c));for(let{key:c}of u)s.add(c);if(!(!a||!i||!Z.get()))for(let{task:{sessionId:c,title:d},key:m,sentence:v}of u){let h=o.titleOf(c)||d||l.untitled;vn(h,{body:v,tag:m},()=>o.open(c))}})}function vn(e,t,o){try{let n=new Notification(e,t);n.addEventListener("click",()=>{window.focus(),o(),n.close()})}catch{}}var et=require("react");function Qe(e){return[...e.values()].filter(t=>t.phase==="paused"&&t.pause?.owner===t.sessionId).length}function ko(e){return[...e.values()].filter(({parentId:t,phase:o})=>!t&&(o==="running"||o==="pausing")).length}function So(e,t){let o=({parentId:i,phase:a,failure:l,jobs:u,cancelled:c})=>a!=="idle"||l!==null||i===null&&u.length>0||c!==null&&c.at>=t;function n(i){let a=i.parentId===null?void 0:e.get(i.parentId);return a?[...n(a),i]:[i]}let s=[...e.values()],r=new Set(s.filter(o).flatMap(n));return s.filter(i=>r.has(i)).map(i=>({task:i,depth:n(i).length-1}))}var Ne=require("react");var Te=require("react"),To=require("react-dom");var Ce=require("react/jsx-runtime");function Co({label:e,opener:t,onClose:o,children:n}){let[s,r]=(0,Te.useState)(null);We(s,xn),(0,Te.useLayoutEffect)(()=>s?.focus(),[s]),(0,Te.useLayoutEffect)(()=>()=>t.focus(),[t]);function i(a){Be(a),a.key==="Escape"&&(a.preventDefault(),a.stopPropagation(),o())}return(0,To.createPortal)((0,Ce.jsxs)("div",{className:"tc-root tc-overlay",role:"presentation",onKeyDown:i,children:[(0,Ce.jsx)("div",{className:"tc-mask","aria-hidden":"true",onClick:o}),(0,Ce.jsx)("div",{ref:r,className:"tc-dialog",role:"dialog","aria-modal":"true","aria-label":e,tabIndex:-1,children:n})]}),document.body)}function xn(e){e.focus()}var Ro=require("react");var Pe=require("react");var Ze=require("react");var le=require("react/jsx-runtime"),yn=3e3;function Po({isEnabled:e,onKill:t}){let o=p().jobs,[n,s]=(0,Ze.useState)(!1);(0,Ze.useEffect)(()=>{if(!n)return;let i=setTimeout(()=>s(!1),yn);return()=>clearTimeout(i)},[n]);function r(){s(!n),n&&t()}return(0,le.jsxs)(le.Fragment,{children:[(0,le.jsx)("output",{className:"tc-unseen",children:n&&o.pressAgain}),(0,le.jsx)(f,{look:"quiet","data-armed":n,isEnabled:e,onPress:r,onKeyDown:i=>i.repeat&&i.key==="Enter"&&i.preventDefault(),children:n?o.confirmKill:o.kill})]})}var L=require("react/jsx-runtime");function No({sessionId:e,job:t}){let o=p(),{link:n}=g(),s=!E(),r=(0,Pe.useId)(),[i,a]=(0,Pe.useState)(null),[l,u]=(0,Pe.useState)(null),{id:c,label:d,status:m,startedAt:v,finishedAt:h,frozen:R,canFreeze:A}=t,H=o.jobs.status,Me=at=>n.send({op:"command",sessionId:e,input:`jobs ${at} ${c}`}),rt=at=>{Me(at).then(Tt=>u(Tt.ok?null:Tt.error))},it=()=>i?a(null):void Me("output").then(a);return(0,L.jsxs)("li",{className:"tc-job",children:[(0,L.jsxs)("div",{className:"tc-job-text",children:[(0,L.jsx)("code",{id:r,className:"tc-code tc-one-line",title:k(d,500),children:k(d||c,200)}),(0,L.jsxs)("p",{className:"tc-hint",children:[(0,L.jsx)("bdi",{children:c})," · ",R?o.calls.frozen:H[m]??m," ·"," ",h===null?(0,L.jsx)(Ft,{since:v}):ne(o,h-v)]})]}),(0,L.jsxs)("fieldset",{className:"tc-job-actions","aria-labelledby":r,children:[(0,L.jsx)(f,{look:"quiet","aria-expanded":i!==null,isEnabled:s,onPress:it,children:o.jobs.output}),h===null&&A&&(0,L.jsx)(f,{look:"quiet",isEnabled:s,onPress:()=>rt(R?"thaw":"freeze"),children:R?o.jobs.thaw:o.jobs.freeze}),h===null&&(0,L.jsx)(Po,{isEnabled:s,onKill:()=>rt("kill")})]}),(0,L.jsx)(x,{sentences:[l,i?.ok===!1?i.error:null]}),i?.ok&&(0,L.jsx)("pre",{ref:kn,className:"tc-code tc-job-output",tabIndex:0,children:i.text})]})}function kn(e){e?.scrollTo(0,e.scrollHeight)}var T=require("react/jsx-runtime"),Sn=20,Tn=3,Eo=(0,Ro.memo)(function({task:t,depth:o,onOpen:n}){let s=p(),{sessionId:r,pause:i,calls:a,retry:l,failure:u,cancelled:c}=t,d=Nt(r),m=U(r),{dismiss:v}=$(g().link,r),h=Ke(t),R=o===0?[...t.jobs,...t.finishedJobs]:[],A=[t.parentId!==null&&s.overview.subagent,i?s.bar.since(s.phase[h],X(s,i.since)):s.phase[h],i&&i.cause!=="user"&&i.owner===r&&s.causes[i.cause].name,a.length>0&&s.calls.due(a.length),c&&c.killed.length>0&&s.cancelled.killed(c.killed.length)];return(0,T.jsxs)("li",{className:"tc-row","data-status":h,"data-nested":o>0,style:{marginLeft:Math.min(o,Tn)*Sn},children:[(0,T.jsx)("span",{className:"tc-row-mark"}),(0,T.jsxs)("div",{className:"tc-row-text",children:[(0,T.jsx)("button",{type:"button",className:"tc-row-title tc-one-line",onClick:()=>n(r),children:d}),(0,T.jsx)("p",{className:"tc-hint",children:A.filter(Boolean).join(" · ")}),t.waitingFor.length>0&&(0,T.jsx)("div",{className:"tc-hint",children:(0,T.jsx)(Ue,{task:t})}),u&&(0,T.jsx)("p",{className:"tc-hint",children:k(u,300)}),l&&!i&&(0,T.jsx)("p",{className:"tc-hint",children:(0,T.jsx)(wt,{retry:l})}),i?.resumesAt&&i.owner===r&&(0,T.jsx)(_e,{resumesAt:i.resumesAt,calls:a}),(0,T.jsx)(x,{sentences:m})]}),h==="failed"?(0,T.jsx)(f,{onPress:v,children:s.dismiss}):(0,T.jsx)(Ve,{sessionId:r,task:t,label:d}),R.length>0&&(0,T.jsx)("ul",{className:"tc-jobs","aria-label":s.jobs.label,children:R.map(H=>(0,T.jsx)(No,{sessionId:r,job:H},`${H.id} ${H.startedAt}`))})]})});var N=require("react/jsx-runtime");function Mo({opener:e,onClose:t}){let o=p().overview,{link:n,sessions:s}=g(),r=E(),i=P(A=>A.tasks),a=P(({snapshot:A})=>A?.moreTasks??0),[l]=(0,Ne.useState)(()=>n.now()),[u,c]=(0,Ne.useState)(null),d=So(i,l),[m,v]=[ko(i),Qe(i)],h=(0,Ne.useCallback)(A=>{let H=A;for(;H&&!s.open(H);)H=n.state.get().tasks.get(H)?.parentId;t()},[n,s,t]);function R(A,H){let Me=!r&&(a>0||d.some(({task:it})=>it.can[A]));return(0,N.jsx)(f,{isEnabled:Me,onPress:()=>{n.send({op:A,target:"all",options:{}}).then(c)},children:H})}return(0,N.jsxs)(Co,{label:o.title,opener:e,onClose:t,children:[(0,N.jsxs)("div",{className:"tc-overview-head",children:[(0,N.jsx)("h2",{children:o.title}),(0,N.jsx)("p",{className:"tc-hint",children:[m>0&&o.running(m),v>0&&o.paused(v)].filter(Boolean).join(" · ")}),(0,N.jsxs)("div",{className:"tc-overview-actions",children:[R("pause",o.pauseAll),R("resume",o.resumeAll)]}),(0,N.jsx)(F,{icon:"close",label:o.close,onPress:t})]}),(0,N.jsxs)("div",{className:"tc-overview-body",children:[(0,N.jsx)(x,{sentences:[r,u?.ok===!1?u.error:null]}),(0,N.jsx)("div",{"aria-live":"polite",children:u?.ok&&(0,N.jsx)(b,{children:u.text})}),d.length===0&&!r&&(0,N.jsx)("p",{className:"tc-overview-empty",children:o.empty}),(0,N.jsx)("ul",{children:d.map(A=>(0,N.jsx)(Eo,{...A,onOpen:h},A.task.sessionId))}),a>0&&(0,N.jsx)(b,{children:o.more(a)})]})]})}var ee=require("react/jsx-runtime");function Oo({wide:e}){let t=p().overview,o=P(({tasks:a})=>Qe(a)),[n,s]=(0,et.useState)(null),r=(0,et.useCallback)(()=>s(null),[]),i=o>0?`${t.title} ${t.paused(o)}`:t.title;return(0,ee.jsxs)("div",{className:"tc-root tc-opener","data-wide":e,children:[(0,ee.jsxs)("button",{type:"button","aria-label":i,"aria-haspopup":"dialog",title:e?void 0:i,onClick:({currentTarget:a})=>s(a),children:[(0,ee.jsx)(M,{name:"tasks"}),e&&(0,ee.jsx)("span",{className:"tc-one-line",children:t.title})," ",o>0&&(0,ee.jsx)("span",{className:"tc-tag","data-warns":!0,children:e?t.paused(o):o})]}),n&&(0,ee.jsx)(Mo,{opener:n,onClose:r})]})}var Re=require("react/jsx-runtime");function Ao({sessionId:e}){let t=p();return W(e)?.phase!=="paused"?null:(0,Re.jsxs)("span",{className:"tc-sidebar-mark",children:[(0,Re.jsx)(M,{name:"pause"}),(0,Re.jsx)("span",{className:"tc-unseen",children:t.phase.paused})]})}var ot=require("react");var $o=require("react/jsx-runtime");function tt({isOn:e,onChange:t,...o}){return(0,$o.jsx)(f,{look:"toggle",role:"switch","aria-checked":e,onPress:()=>t(!e),...o})}var Lo=require("react");var ce=require("react/jsx-runtime");function ge({text:{name:e,hint:t},error:o,control:n}){let s=(0,Lo.useId)();return(0,ce.jsxs)("div",{className:"tc-setting",children:[(0,ce.jsxs)("div",{className:"tc-setting-text",children:[(0,ce.jsx)("p",{id:`${s}name`,children:e}),(0,ce.jsx)("p",{id:`${s}hint`,className:"tc-hint",children:t})]}),n({id:s,"aria-labelledby":`${s}name`,"aria-describedby":`${s}hint`}),(0,ce.jsx)(x,{sentences:[o]})]})}var xt=require("react/jsx-runtime");function Io(){let e=p().settings.notifications,t=(0,ot.useSyncExternalStore)(Z.subscribe,Z.get),[o,n]=(0,ot.useState)(null),s=r=>(0,xt.jsx)(tt,{...r,isOn:t,onChange:i=>{Z.set(i).then(n)}});return(0,xt.jsx)(ge,{text:e,error:o&&e[o],control:s})}var Bo=require("react");var te=require("react");var Cn=600;function nt(e){let{link:t}=g(),[o,n]=(0,te.useState)(null),s=(0,te.useRef)(Promise.resolve(!0));function r(i){return s.current=s.current.then(async()=>{let a=await t.send({op:"settings",changes:{[e]:i}});return n(a.ok?null:a.error),a.ok}),s.current}return{save:r,error:o}}function yt(e,t){let{save:o,error:n}=nt(e),[s,r]=(0,te.useState)(null),i=(0,te.useRef)(null);(0,te.useEffect)(()=>()=>i.current?.flush(),[]);function a(){clearTimeout(i.current?.timer),i.current=null}function l(c){a(),r(c);let d=()=>{a(),o(c)};i.current={flush:d,timer:c.trim()?window.setTimeout(d,Cn):0}}async function u(c){a(),await o(c)&&r(d=>d===s?null:d)}return{error:n,reset:()=>{u(null)},field:{value:s??t,"aria-invalid":n!==null,onChange:({target:c})=>l(c.value),onBlur:()=>{s!==null&&u(s)}}}}var C=require("react/jsx-runtime");function Ee({name:e,text:t,value:o,isEnabled:n}){let{save:s,error:r}=nt(e),i=he(n),a=Object.entries(t.values).map(([u,c])=>({label:c,isChecked:u===o,choose:()=>{s(u)}}));return(0,C.jsxs)(C.Fragment,{children:[(0,C.jsx)(ge,{text:t,error:r,control:u=>(0,C.jsxs)(f,{...u,...i.trigger,look:"selector",isEnabled:n,"aria-labelledby":`${u["aria-labelledby"]} ${u.id}`,children:[t.values[o],(0,C.jsx)(M,{name:"chevron"})]})}),i.anchor&&(0,C.jsx)(ue,{anchor:i.anchor,label:t.name,items:a,onClose:i.close})]})}function st({name:e,text:t,value:o,isEnabled:n}){let{save:s,error:r}=nt(e);return(0,C.jsx)(ge,{text:t,error:r,control:a=>(0,C.jsx)(tt,{...a,isOn:o,isEnabled:n,onChange:l=>{s(l)}})})}function kt({name:e,text:t,value:o,isEnabled:n}){let{field:s,error:r}=yt(e,String(o));return(0,C.jsx)(ge,{text:t,error:r,control:a=>(0,C.jsx)("input",{...s,...Do(n),className:"tc-input",inputMode:"numeric",autoComplete:"off","aria-labelledby":`${a["aria-labelledby"]} ${a["aria-describedby"]}`})})}function Ho({name:e,text:t,value:o,isEnabled:n}){let{field:s,reset:r,error:i}=yt(e,o),a=(0,Bo.useId)();return(0,C.jsxs)("div",{className:"tc-template",children:[(0,C.jsx)("label",{id:`${a}name`,htmlFor:a,children:t}),(0,C.jsx)(f,{id:`${a}reset`,look:"quiet","aria-labelledby":`${a}reset ${a}name`,isEnabled:n,onPress:r,children:p().settings.reset}),(0,C.jsx)("textarea",{...s,...Do(n),id:a,className:"tc-input",rows:2}),(0,C.jsx)(x,{sentences:[i]})]})}function Do(e){return{readOnly:!e,"aria-disabled":!e}}var w=require("react/jsx-runtime");function Fo(){let e=p().settings,t=E(),o=P(n=>n.snapshot);return(0,w.jsxs)("section",{className:"tc-root tc-settings","aria-label":e.title,children:[(0,w.jsx)("h2",{children:e.title}),(0,w.jsx)("p",{className:"tc-hint",children:e.intro(re)}),(0,w.jsx)(x,{sentences:[t,...o?.settingsProblems??[]]}),o&&(0,w.jsx)(Pn,{settings:o.settings,isEnabled:!t})]})}function Pn({settings:e,isEnabled:t}){let o=p().settings,n=i=>({name:i,text:o[i],value:e[i],isEnabled:t}),s=i=>({name:`recovery.${i}`,text:o.recovery[i],value:e.recovery[i],isEnabled:t&&(i==="enabled"||e.recovery.enabled)}),r=Object.keys(o.templates);return(0,w.jsxs)(w.Fragment,{children:[(0,w.jsxs)("div",{children:[(0,w.jsx)(Ee,{...n("defaultMode")}),(0,w.jsx)(Ee,{...n("safeReasoning")}),(0,w.jsx)(Ee,{...n("language")}),(0,w.jsx)(Io,{})]}),(0,w.jsxs)("div",{children:[(0,w.jsx)("h3",{children:o.recoveryTitle}),(0,w.jsx)(st,{...s("enabled")}),(0,w.jsx)(kt,{...s("maxAttempts")}),(0,w.jsx)(Ee,{...s("afterRestart")}),(0,w.jsx)(st,{...s("continueCutOff")}),(0,w.jsx)(kt,{...s("maxContinuations")}),(0,w.jsx)(st,{...s("pauseOnRepetition")})]}),(0,w.jsxs)("div",{children:[(0,w.jsx)("h3",{children:o.templatesTitle}),(0,w.jsx)("p",{className:"tc-hint",children:o.templatesIntro}),r.map(i=>(0,w.jsx)(Ho,{name:`templates.${i}`,text:o.templates[i],value:e.templates[i],isEnabled:t},i))]})]})}var Vo=`/* With no bar in it, the dock must not take a gap in DSH's stack. */
.tc-dock { display: contents }
.tc-bar, .tc-limits-line, .tc-seat:not(:empty) {
  --tc-inset: calc(4 * var(--dsh-composer-dock-inset, 8px));
  width: calc(100% - 2 * var(--dsh-composer-side-clearance, 16px) - var(--tc-inset));
  max-width: calc(var(--dsh-composer-card-max-width, 780px) - var(--tc-inset));
  margin: 0 auto;
}
.tc-seat { display: flex; flex-direction: column; gap: 6px }
.tc-seat :is(.tc-bar, .tc-limits-line) { width: 100% }
.tc-seat .tc-controls {
  align-self: end;
  padding: 2px;
  border: 1px solid var(--dsw-alias-border-l2);
  border-radius: 18px;
  background: var(--dsw-specific-input-major);
}

.tc-bar {
  overflow: hidden;
  border: 1px solid var(--dsw-alias-border-l2);
  border-radius: 12px;
  background: var(--dsw-specific-input-major);
}
.tc-bar-head {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 4px 8px;
  padding: 6px 6px 6px 12px;
  background: var(--dsw-specific-tip);
}
.tc-bar-head > .tc-icon { color: var(--dsw-alias-label-secondary) }
.tc-bar[data-status='paused'] { border-color: var(--dsw-alias-state-warn-secondary) }
.tc-bar[data-status='paused'] .tc-bar-head { background: var(--tc-paused-fill) }
.tc-bar:not([data-status='cancelled']) .tc-bar-head > .tc-icon { color: var(--dsw-alias-state-warn-label) }
.tc-bar-title { display: flex; flex: 1 1 110px; flex-wrap: wrap; align-items: baseline; gap: 0 8px }
.tc-bar-title strong { font-size: 14px; font-weight: 600 }
.tc-bar-actions { display: flex; gap: 6px; min-height: 28px; margin-left: auto }

.tc-bar-body {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  grid-auto-rows: max-content;
  gap: 4px;
  /* On a short screen, room must remain for the head, and for DSH's header, queue and input. */
  max-height: clamp(80px, 100vh - 410px, 50vh);
  padding: 8px 8px 8px 12px;
  overflow-y: auto;
}
.tc-bar-body:empty { display: none }
.tc-trouble { display: flex; align-items: start; gap: 8px; padding: 4px 6px 4px 12px }
.tc-trouble .tc-warnings { flex: 1; min-width: 0; padding: 4px 0 }
.tc-waiting { overflow-wrap: anywhere; font-variant-numeric: tabular-nums }
.tc-bar .tc-waiting, .tc-bar .tc-calls { padding-left: 24px }

.tc-calls { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px }
/* A long list scrolls by itself, so that the notes below it stay in view. */
.tc-bar .tc-calls { max-height: clamp(100px, 100vh - 540px, 28vh); overflow-y: auto }
.tc-bar .tc-calls:not(:last-child) { margin-bottom: 4px }
.tc-call { display: flex; flex-wrap: wrap; align-items: start; gap: 4px 12px }
.tc-call-text { flex: 1 1 220px; min-width: 0 }
.tc-call-heading { display: flex; align-items: center; gap: 8px }
.tc-code {
  display: block;
  color: var(--dsw-alias-label-secondary);
  font: 12px/18px var(--ds-font-family-code, ui-monospace, monospace);
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}

.tc-limits-line { flex: none; max-height: 20vh; padding: 0 13px; overflow-y: auto }
.tc-limits { display: flex; flex-wrap: wrap; gap: 0 12px }
.tc-chip {
  display: inline-block;
  padding: 0 5px;
  border-radius: 5px;
  background: var(--dsw-alias-interactive-bg-hover);
  font: 11px/18px var(--ds-font-family-code, ui-monospace, monospace);
}
`;var zo=`.tc-controls { display: inline-flex; flex: none; align-items: center; min-width: 0; margin: 0; padding: 0; border: 0 }
.tc-controls [data-control='modes'] { width: 24px }
.tc-controls [data-control='modes'] .tc-icon { width: 14px; height: 14px }
.tc-controls[data-phase='paused'] [data-control='resume'][aria-disabled='false'] {
  background: var(--tc-paused-fill);
  color: var(--dsw-alias-state-warn-label);
}
.tc-controls[data-phase='paused'] [data-control='resume'] .tc-icon { fill: currentColor }
.tc-controls [data-control='cancel'][aria-disabled='false']:hover {
  --tc-hover: var(--dsw-alias-interactive-bg-hover-danger);
  color: var(--dsw-alias-state-error-primary);
}

.tc-menu-calls { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px }

.tc-form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; width: 320px; max-width: 100%; padding: 10px }
.tc-form h2 { font-size: 14px; font-weight: 500; line-height: 22px }
.tc-form .tc-switch { justify-self: start }
.tc-field { display: grid; gap: 4px }
.tc-form-actions { display: flex; justify-content: end; gap: 6px; margin-top: 2px }
`;var Ko=`/* The line that says the model is at work: in DSH 0.2, then in 0.1. It keeps its space, so nothing jumps. */
[data-tc-paused] [data-chat-running],
[data-tc-paused] [role='status'][class*='_turnStatus'] {
  visibility: hidden;
}

/* The right half of the input bar never shrinks, so on a phone our buttons would push Send off the screen. */
@container (width < 400px) {
  div:has(> [data-slot='conversation.input.right'] > .tc-controls) { gap: 4px; max-width: 100% }
  [data-slot='conversation.input.right']:has(> .tc-controls) ~ [data-slot='conversation.input.model'] > * {
    flex-shrink: 1;
    min-width: 0;
  }
  [data-slot='conversation.input.right']:has(> .tc-controls) ~ [data-slot='conversation.input.model'] > * > button {
    max-width: min(100%, 40cqw);
  }
}
`;var Wo=`/* The same measures as DSH's Settings button below it. */
.tc-opener { flex: 1 1 auto; min-width: 36px }
.tc-opener > button {
  position: relative;
  display: flex;
  align-items: center;
  gap: 8px;
  width: calc(100% + 4px);
  height: 42px;
  margin: 4px -2px -4px;
  padding: 0 10px 0 8px;
  border-radius: 12px;
  font-size: 14px;
}
.tc-opener > button:hover { background: var(--dsw-alias-interactive-bg-hover) }
.tc-opener > button .tc-tag { margin-left: auto }
.tc-opener[data-wide='false'] > button { justify-content: center; width: 36px; height: 36px; margin: 0; padding: 0 }
.tc-opener[data-wide='false'] > button .tc-tag { position: absolute; top: -3px; right: -3px; padding: 0 5px }

.tc-sidebar-mark { display: inline-flex; color: var(--dsw-alias-state-warn-label) }

.tc-overview-head { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 20px 16px 12px 24px }
.tc-overview-head h2 { font-size: 16px; font-weight: 500; line-height: 24px }
.tc-overview-head .tc-hint { flex: 1 }
.tc-overview-actions { display: flex; gap: 8px }
@media (width < 520px) {
  .tc-overview-actions { order: 1; width: 100% }
}
.tc-overview-body { padding: 0 16px 16px 24px; overflow-y: auto }
.tc-overview-body > * > .tc-note { margin-bottom: 8px }
.tc-root .tc-overview-empty { padding: 32px 0 40px; color: var(--dsw-alias-label-secondary); text-align: center }

.tc-row {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  align-items: start;
  gap: 6px 10px;
  padding: 10px 0;
  /* Rows out of view cost no layout. */
  content-visibility: auto;
  contain-intrinsic-size: auto 40px;
}
.tc-row[data-nested='false'] { border-top: 1px solid var(--dsw-alias-border-l2) }
.tc-row[data-nested='true'] { padding-top: 0 }
.tc-root .tc-row > :is(.tc-controls, .tc-button) { margin-top: 6px }
.tc-row-text { overflow-wrap: anywhere }
.tc-root .tc-row-title { display: block; max-width: 100%; border-radius: 4px; font-size: 14px; line-height: 22px }
.tc-row-title:hover { text-decoration: underline }
.tc-row-mark {
  flex: none;
  width: 8px;
  height: 8px;
  margin-top: 7px;
  border-radius: 50%;
  corner-shape: round;
  background: var(--tc-mark, var(--dsw-alias-label-caption));
}
.tc-row[data-status='running'] { --tc-mark: var(--dsw-alias-state-business-primary) }
.tc-row:is([data-status='pausing'], [data-status='retrying']) { --tc-mark: var(--dsw-alias-state-warn-primary) }
.tc-row[data-status='failed'] { --tc-mark: var(--dsw-alias-state-error-primary) }
.tc-row[data-status='paused'] .tc-row-mark {
  height: 10px;
  margin-top: 6px;
  border-inline: 3px solid var(--dsw-alias-state-warn-label);
  border-radius: 0;
  background: none;
}

.tc-root .tc-jobs { grid-column: 2 / -1; border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px }
.tc-job { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 8px; padding: 6px 6px 6px 12px }
.tc-job + .tc-job { border-top: 1px solid var(--dsw-alias-border-l2) }
.tc-job-text { flex: 1 1 180px; min-width: 0 }
.tc-job-text .tc-code { color: inherit; white-space: nowrap }
.tc-root .tc-job-actions { display: flex; margin-left: auto }
.tc-root .tc-job-actions [data-armed='true'] {
  --tc-hover: color-mix(in srgb, var(--dsw-alias-state-error-primary) 22%, transparent);
  background: var(--tc-hover);
  color: var(--dsw-alias-label-primary);
}
.tc-job > .tc-warnings { width: 100% }
.tc-root .tc-job-output {
  width: 100%;
  max-height: 200px;
  margin: 4px 6px 4px 0;
  padding: 8px 10px;
  overflow-y: auto;
  border-radius: 8px;
  background: var(--dsw-alias-interactive-bg-hover);
}
`;var jo=`/* DSH leaves the page about 130 px on a phone. */
.tc-settings { overflow-wrap: anywhere }
.tc-settings h2 { margin-bottom: 4px; font-size: 16px; font-weight: 500; line-height: 24px }
.tc-settings h3 { margin-top: 24px; font-size: 14px; font-weight: 600; line-height: 22px }
.tc-settings > .tc-warnings { margin-top: 12px }
.tc-setting {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px 48px;
  padding: 16px 0;
  border-bottom: 1px solid var(--dsw-alias-border-l2);
}
.tc-setting:last-child { border-bottom: 0 }
.tc-setting-text { display: grid; flex: 1 1 200px; gap: 4px; font-size: 14px; line-height: 22px }
.tc-setting > .tc-input { width: 72px; text-align: end }
.tc-setting > .tc-warnings, .tc-template > .tc-warnings { width: 100% }

.tc-template { display: flex; flex-wrap: wrap; align-items: center; gap: 4px; margin-top: 12px }
.tc-template > label { flex: 1; font-size: 14px }
.tc-template > textarea { max-height: 200px; resize: vertical; field-sizing: content }
`;var _o=`.tc-root {
  /* DSH's own warning fill all but vanishes in the dark theme. */
  --tc-paused-fill: color-mix(in srgb, var(--dsw-alias-state-warn-primary) 14%, transparent);
  color: var(--dsw-alias-label-primary);
  font-size: 13px;
  line-height: 20px;
}
.tc-root, .tc-root * { box-sizing: border-box }
.tc-root :where(p, ul, h2, h3, pre, fieldset) { margin: 0; padding: 0; border: 0; min-width: 0; list-style: none }
.tc-root :where(button) { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer }
.tc-root :where(:is(button, pre, .tc-input):focus-visible, .tc-switch label:has(:focus-visible)) {
  outline: 2px solid var(--dsw-focus-ring-color, var(--dsw-alias-state-business-primary));
  outline-offset: -1px;
}

.tc-unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap }
.tc-hint { color: var(--dsw-alias-label-secondary); font-size: 12px; line-height: 18px }
.tc-one-line { min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.tc-ticking { font-variant-numeric: tabular-nums }
.tc-tag {
  flex: none;
  padding: 0 6px;
  border-radius: 6px;
  background: var(--dsw-alias-interactive-bg-hover);
  color: var(--dsw-alias-label-secondary);
  font-size: 11px;
  line-height: 18px;
}
.tc-tag[data-warns='true'] { background: var(--tc-paused-fill); color: var(--dsw-alias-label-primary) }

.tc-icon {
  flex: none;
  width: 16px;
  height: 16px;
  fill: none;
  stroke: currentColor;
  stroke-width: 1.3;
  stroke-linecap: round;
  stroke-linejoin: round;
}
.tc-icon[data-icon='pause'] { stroke-width: 2 }

.tc-root .tc-button {
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  gap: 4px;
  height: 28px;
  border-radius: 14px;
  white-space: nowrap;
}
.tc-root .tc-button[aria-disabled='true'] { cursor: default }
/* An icon fades by itself, so that the focus ring around it stays clear. */
.tc-button[aria-disabled='true']:not([data-look='icon']),
.tc-button[aria-disabled='true'][data-look='icon'] > .tc-icon { opacity: 0.35 }
.tc-root .tc-button:is([aria-disabled='false']:hover, [aria-expanded='true']) {
  background: var(--tc-hover, var(--dsw-alias-interactive-bg-hover));
}
.tc-root [data-look='plain'] { padding: 0 12px; border: 1px solid var(--dsw-alias-border-l3) }
.tc-root [data-look='primary'] {
  --tc-hover: var(--dsw-alias-button-primary-hover);
  padding: 0 14px;
  outline-offset: 2px;
  background: var(--dsw-alias-button-primary-fill);
  color: var(--dsw-alias-label-primary-foreground);
  font-weight: 500;
}
.tc-root [data-look='primary'] > .tc-icon { margin-left: -4px }
.tc-root [data-look='quiet'] { padding: 0 8px; color: var(--dsw-alias-label-secondary); font-size: 12px }
.tc-root [data-look='icon'] { width: 28px; color: var(--dsw-alias-label-secondary) }
.tc-root .tc-button[data-look='link'] {
  --tc-hover: none;
  height: auto;
  border-radius: 4px;
  text-decoration: underline;
  text-underline-offset: 2px;
}
.tc-root .tc-button[data-look='selector'] {
  gap: 8px;
  height: 36px;
  padding: 0 10px 0 14px;
  border-radius: var(--dsw-radius-md, 18px);
  background: var(--dsw-alias-bg-module-platform);
  font-size: 14px;
}
.tc-root .tc-button[data-look='toggle'] {
  --tc-hover: var(--dsw-alias-border-l3);
  justify-content: start;
  width: 36px;
  height: 20px;
  padding: 2px;
  outline-offset: 2px;
  background: var(--tc-hover);
}
.tc-root .tc-button[data-look='toggle'][aria-checked='true'] {
  --tc-hover: var(--dsw-alias-button-primary-fill);
  justify-content: end;
}
[data-look='toggle']::before {
  content: '';
  border: 8px solid #fff;
  border-radius: 50%;
  corner-shape: round;
}
[data-look='toggle'][aria-checked='true']::before { border-color: var(--dsw-alias-label-primary-foreground) }

.tc-input {
  width: 100%;
  padding: 6px 10px;
  border: 1px solid var(--dsw-alias-border-l3);
  border-radius: 8px;
  background: none;
  color: var(--dsw-alias-label-primary);
  font: inherit;
}
.tc-input::placeholder { color: var(--dsw-alias-label-tertiary) }
.tc-input[aria-invalid='true'] {
  border-color: var(--dsw-alias-state-error-primary);
  outline-color: var(--dsw-alias-state-error-primary);
}
.tc-input[aria-disabled='true'] { opacity: 0.35 }

.tc-switch {
  display: flex;
  margin-right: 2px;
  padding: 2px;
  border-radius: 14px;
  background: var(--dsw-alias-interactive-bg-hover);
}
.tc-switch label {
  position: relative;
  padding: 2px 10px;
  border-radius: 12px;
  color: var(--dsw-alias-label-secondary);
  font-size: 12px;
}
.tc-switch label[data-checked='true'] {
  background: var(--dsw-alias-button-elevated-fill);
  box-shadow: 0 0 0 1px var(--dsw-alias-border-l3), var(--dsw-shadow-lv1);
  color: inherit;
  font-weight: 500;
}
.tc-switch input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: pointer }
@media (forced-colors: active) {
  .tc-switch label[data-checked='true'] { border: 1px solid }
}

.tc-root .tc-note { display: flex; gap: 8px; color: var(--dsw-alias-label-secondary); font-size: 12px }
.tc-note > span { min-width: 0; overflow-wrap: anywhere; white-space: pre-line }
.tc-note > .tc-icon { margin-top: 2px }
.tc-note > [data-icon='check'] { color: var(--dsw-alias-state-success-primary) }
.tc-note > [data-icon='warning'] { color: var(--dsw-alias-state-warn-label) }
.tc-warnings .tc-note { color: inherit }

.tc-popup, .tc-dialog { outline: none; box-shadow: var(--dsw-elevation-prominent, var(--dsw-shadow-lv3)) }
.tc-popup {
  position: fixed;
  z-index: 1100;
  width: max-content;
  min-width: 160px;
  max-width: min(360px, 100vw - 16px);
  max-height: calc(100vh - 16px);
  padding: 4px;
  overflow-y: auto;
  border: 1px solid var(--dsw-alias-border-inverted);
  border-radius: 12px;
  background: var(--dsw-alias-bg-layer-3);
}
.tc-popup-about { margin-bottom: 4px; padding: 6px 10px 10px; border-bottom: 1px solid var(--dsw-alias-border-l2) }
.tc-root .tc-menu-item { display: grid; width: 100%; padding: 7px 10px; border-radius: 8px; text-align: start }
.tc-root .tc-menu-item[aria-disabled='false']:is(:hover, :focus-visible) {
  background: var(--dsw-alias-interactive-bg-hover);
}
.tc-root .tc-menu-item[aria-disabled='true'] { opacity: 0.35; cursor: default }
.tc-popup hr { margin: 4px 10px; border: 0; border-top: 1px solid var(--dsw-alias-border-l2) }
.tc-menu-line { display: flex; align-items: center; gap: 8px; font-size: 14px; line-height: 22px }
.tc-menu-line > .tc-icon { margin-left: auto }

.tc-overlay { position: fixed; z-index: 1000; inset: 0; display: flex; align-items: start; justify-content: center }
.tc-mask { position: absolute; inset: 0; background: var(--dsw-alias-bg-mask-1); backdrop-filter: var(--dsw-mask-blur) }
.tc-dialog {
  position: relative;
  display: flex;
  flex-direction: column;
  width: min(640px, 100vw - 24px);
  max-height: 76vh;
  margin-top: 12vh;
  overflow: hidden;
  border-radius: var(--dsw-radius-panel, 24px);
  background: var(--dsw-alias-bg-layer-2);
}
`;function Uo(){let e=document.createElement("style");return e.textContent=[_o,zo,Vo,Wo,jo,Ko].join(""),document.head.append(e),()=>e.remove()}var St=require("react/jsx-runtime"),$n=["slots","locale"];function Ln(e){let t=co(e),o=new Ye(t,Z),n={language:t,link:o,sessions:po(e)};function s(r,i){let a=l=>(0,St.jsx)(ct.Provider,{value:n,children:(0,St.jsx)(i,{...l})});e.slots.inject(r.name,()=>e.slots.register({id:"task-control",...r},a))}e.effect(Uo),e.effect(()=>o.open()),e.effect(()=>yo(n)),e.effect(Ut),e.effect(()=>uo(o.state,t)),s({name:"conversation.input.right",order:0},ze),s({name:"conversation.input.dock",order:-10},lo),s({name:"sidebar.footer.action",order:10},Oo),s({name:"sidebar.session.row.leading",order:0},Ao),s({name:"settings.section",order:60,label:()=>K[t.get()].settings.title},Fo)}
return module.exports}})
