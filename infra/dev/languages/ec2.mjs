import { join } from 'node:path';
import { fromConda } from '../conda.mjs';

export const packages = { shellcheck: 'shellcheck' };

/** moto answers as EC2 does, and starts nothing. */
export const provide = () => ({
  PERFBOT_TEST_MOTO: join(fromConda('moto', ['moto', 'flask', 'flask-cors']), 'bin/moto_server'),
});

export const lint = () => [['shellcheck', 'infra/machines/azure.sh']];
