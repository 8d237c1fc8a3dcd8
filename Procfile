web: mitate serve --no-worker
worker: mitate worker
