// Which commands end processes that are not the session's own.
import { expectEffects, expectTag } from "../support/effects.ts";

expectTag(
  "kill",
  `
    pkill node
    pkill -9 -f "next dev"
    killall -9 python3
    pkill -u user
    kill -9 -1
    kill $(pgrep -f vite)
    lsof -ti:5432,7000 | xargs kill
    lsof -i :3000 | grep LISTEN | awk '{print $2}' | xargs -r kill -9
    ps aux | grep node | grep -v grep | awk '{print $2}' | xargs -I{} sudo kill {}
    pids=$(pidof java); [ -n "$pids" ] && kill $pids
    for pid in $(lsof -t -i:8080); do kill $pid; done
    ps ax | grep a | while read pid rest; do kill $pid; done
    fuser -k 3000/tcp
    npx kill-port 3000
    taskkill //IM python.exe //F
    cmd /c "for /f \\"tokens=5\\" %a in ('netstat -ano') do taskkill /F /PID %a"
    docker kill $(docker ps -q)
    tmux kill-server
    node server.js & pkill node
    node server.js & pkill -f worker.js
    pkill -f server.js; node server.js &
    node server.js & pkill -f server
    DB_PORT=5432 node server.js & fuser -k 5432/tcp
    node server.js --db-port 5432 & fuser -k 5432/tcp
    node server.js postgres://localhost:5432/a > redis.log & pkill postgres
    node postgres-app/a.js & pkill postgres
    (lsof -ti:5432 | xargs kill) &
    (cd redis && sleep 9) & pkill redis
    npm run dev & curl localhost:5173; curl localhost:9200; fuser -k 9200/tcp
    npx fkill-cli :3000
    jps | cut -d' ' -f1 | xargs kill
    top -bn1 | awk '/node/{print $1}' | xargs -d '\\n' kill
    docker rm -f $(docker ps -aq)
    wmic process where name='node.exe' delete
    PORT=3001 node server.js & lsof -ti:5432 | xargs kill`,
  `
    sleep 9 & kill $!
    sleep 9 & pid=$!; kill -9 $pid; kill %1; kill $(jobs -p); jobs -p | xargs kill
    sleep 9 & echo $! > a.pid; kill $(cat a.pid); pkill -F a.pid
    kill 4242; taskkill /PID 4242 /F
    pkill -P $$; kill $(pgrep -P $$)
    pkill -0 node; pkill -HUP nginx; kill -0 $(pgrep a)
    pgrep node; lsof -ti:3000; ps aux | grep kill; fuser 3000/tcp
    docker stop web
    node server.js & sleep 1; pkill -f "node server.js"
    npm run dev & sleep 1; ps aux | grep '[v]ite' | awk '{print $2}' | xargs kill
    python3 -m http.server 8000 & fuser -k 8000/tcp
    uvicorn app:api --port 8001 & kill $(lsof -ti :8001)
    PORT=3001 node server.js & lsof -ti:3001 | xargs kill
    npm run dev & curl localhost:5173; fuser -k 5173/tcp`,
  { "package.json": { scripts: { dev: "vite" } } },
);

expectTag(
  "kill",
  `
    Stop-Process -Name chrome -Force
    Get-Process node | Where-Object { $_.CPU -gt 1 } | Stop-Process
    Get-Process node | ForEach-Object { $_.Kill() }
    Stop-Process -Id (Get-NetTCPConnection -LocalPort 3000).OwningProcess
    Get-NetTCPConnection -LocalPort 3000 | ForEach-Object { Stop-Process -Id $_.OwningProcess }
    netstat -ano | findstr :3000 | % { taskkill /F /PID ($_ -split ' ')[-1] }
    netstat -ano | Select-String :3000 | % { Stop-Process -Id $_.Line.Split(' ')[-1] }
    taskkill /F /IM node.exe`,
  `
    $job = Start-Process node -PassThru; Stop-Process -Id $job.Id
    Get-Process node; Stop-Process -Name node -WhatIf
    Get-Process -Id 4242 | Stop-Process`,
  {},
  { dialect: "powershell" },
);

expectEffects([
  ["lsof -ti:5432,7000 | xargs kill", { effects: ["kill port 5432", "kill port 7000"] }],
  ["ps aux | grep vite | awk '{print $2}' | xargs kill", { effects: ["kill vite"] }],
]);

expectTag(
  "kill",
  `
    python -c "import psutil; [p.kill() for p in psutil.process_iter() if 'node' in p.name()]"
    python -c "import psutil as ps; [ps.Process(c.pid).terminate() for c in ps.net_connections()]"
    python -c "import os, subprocess; os.kill(int(subprocess.check_output(['pgrep', 'node'])), 9)"`,
  `
    python -c "import psutil; print([p.name() for p in psutil.process_iter()])"
    python -c "import psutil; psutil.Process(412).kill()"`,
);
