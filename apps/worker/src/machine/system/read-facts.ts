import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { release, version } from 'node:os';
import { promisify } from 'node:util';

/** What the machine itself says, in the form of Linux's files. Nothing is asked of a cloud's metadata service. */
export interface MachineFacts {
  architecture: string;
  platform: string;
  cpuinfo: string;
  osRelease: string;
  /** The firmware's vendor, product and asset tag, a line each. */
  firmware: string;
}

type Described = Pick<MachineFacts, 'cpuinfo' | 'osRelease' | 'firmware'>;

const FIRMWARE_FILES = ['sys_vendor', 'bios_vendor', 'bios_version', 'product_name', 'chassis_asset_tag'];
const HARDWARE_KEY = 'HKLM\\HARDWARE\\DESCRIPTION\\System';
const FIRST_BUILD_OF_11 = 22000;

const read = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');
const ask = (program: string, ...args: string[]): Promise<string> =>
  promisify(execFile)(program, args).then(
    ({ stdout }) => stdout,
    () => '',
  );

const cpuinfoOf = (vendor = '', name = '', [family, model, stepping]: (string | undefined)[]): string =>
  `vendor_id: ${vendor}\nmodel name: ${name}\ncpu family: ${family}\nmodel: ${model}\nstepping: ${stepping}\n`;

/** `registry` is what `reg query` prints for the first processor and for the firmware. */
export function describeWindows(registry: string, name: string, kernel: string): Described {
  const value = (key: string): string => new RegExp(`^ +${key} +REG_\\w+ +(.*)`, 'm').exec(registry)?.[1]?.trim() ?? '';
  const numbers = /Family (\d+) Model (\d+) Stepping (\d+)/.exec(value('Identifier'))?.slice(1) ?? [];
  const year = /Server (\d{4})/.exec(name)?.[1];
  return {
    cpuinfo: cpuinfoOf(value('VendorIdentifier'), value('ProcessorNameString'), numbers),
    osRelease: `ID=windows\nVERSION_ID=${year ?? (Number(kernel.split('.')[2]) >= FIRST_BUILD_OF_11 ? 11 : 10)}`,
    firmware: ['SystemManufacturer', 'BIOSVendor', 'BIOSVersion', 'SystemProductName'].map(value).join('\n'),
  };
}

/** `sysctl` is what that prints for `machdep.cpu`. */
export function describeMac(sysctl: string, productVersion: string): Described {
  const value = (key: string): string | undefined => new RegExp(`^machdep\\.cpu\\.${key}: (.*)`, 'm').exec(sysctl)?.[1];
  // Under Rosetta, Apple's chips claim to be Intel's.
  const vendor = value('brand_string')?.includes('Apple') ? '' : value('vendor');
  return {
    cpuinfo: cpuinfoOf(vendor, value('brand_string'), ['family', 'model', 'stepping'].map(value)),
    osRelease: `ID=macos\nVERSION_ID=${productVersion.trim()}`,
    firmware: '',
  };
}

async function describe(platform: string): Promise<Described> {
  if (platform === 'darwin')
    return describeMac(await ask('/usr/sbin/sysctl', 'machdep.cpu'), await ask('sw_vers', '-productVersion'));
  if (platform === 'win32') {
    const keys = ['CentralProcessor\\0', 'BIOS'].map((key) => ask('reg', 'query', `${HARDWARE_KEY}\\${key}`));
    return describeWindows((await Promise.all(keys)).join('\n'), version(), release());
  }
  return {
    cpuinfo: await read('/proc/cpuinfo'),
    osRelease: await read('/etc/os-release'),
    firmware: (await Promise.all(FIRMWARE_FILES.map((file) => read(`/sys/class/dmi/id/${file}`)))).join('\n'),
  };
}

export async function readMachineFacts(): Promise<MachineFacts> {
  const { arch: architecture, platform } = process;
  return { architecture, platform, ...(await describe(platform)) };
}
