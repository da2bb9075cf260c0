import type { _InstanceType, Image, Instance, RunInstancesRequest } from '@aws-sdk/client-ec2';
import {
  beforeMaking,
  type ListedMachine,
  type MachineReference,
  type NewMachine,
  type Provider,
  type ProviderContext,
  ProviderError,
} from '../provider.js';
import { userData } from '../user-data.js';
import { clientFor, toProviderError } from './client.js';
import * as sdk from './sdk.js';
import type { Ec2Settings } from './settings.js';

const INSTALLATION_TAG = 'perfbot:installation';
const DEBIAN_ACCOUNT = '136693071363';
/** For this long, EC2 may deny that it has a machine that it has just started. */
const CONSISTENCY_MS = 10 * 60_000;
const RECLAIMED = /^Server\.(SpotInstance|ScheduledStop)/;

const failing = (error: unknown): never => {
  throw toProviderError(error);
};

export class Ec2 implements Provider {
  readonly #client: sdk.EC2Client;

  constructor(
    private readonly settings: Ec2Settings,
    private readonly context: ProviderContext,
  ) {
    this.#client = clientFor(settings, context.signal);
  }

  async create(machine: NewMachine): Promise<string | null> {
    const [made] = await this.#find(machine.name).catch(beforeMaking);
    if (made) return made.id;
    const image = await this.#image().catch(beforeMaking);
    // One that can't be found yet is known by its client token.
    const command = new sdk.RunInstancesCommand(this.#request(machine, image));
    return this.#client.send(command).then(
      ({ Instances }) => Instances?.[0]?.InstanceId ?? null,
      // It was made by an earlier call, when another image was the latest.
      (error: Error) => (error.name === 'IdempotentParameterMismatch' ? null : failing(error)),
    );
  }

  list(): Promise<ListedMachine[]> {
    return this.#find(null);
  }

  async remove({ name, id, createdAt }: MachineReference): Promise<void> {
    // By its id too, since anyone with the console can rename it.
    const found = (await this.list()).filter((one) => one.name === name || one.id === id);
    // An old one that isn't listed is gone. It has no tags then, so a policy that asks for ours would refuse for ever.
    const isNew = createdAt !== null && Date.now() - createdAt < CONSISTENCY_MS;
    const ids = found.length === 0 && id && isNew ? [id] : found.flatMap((one) => (one.isGone ? [] : (one.id ?? [])));
    if (ids.length > 0) await this.#client.send(new sdk.TerminateInstancesCommand({ InstanceIds: ids })).catch(failing);
  }

  async check(machine: NewMachine): Promise<string> {
    const { instanceType, region, isSpot } = this.settings;
    await this.list();
    await this.#checkOffering();
    const image = await this.#image();
    await this.#client
      .send(new sdk.RunInstancesCommand({ ...this.#request(machine, image), DryRun: true }))
      .catch((error: Error) => error.name === 'DryRunOperation' || failing(error));
    return `EC2 would start ${instanceType}${isSpot ? ' (spot)' : ''} in ${region}, from ${image.ImageId} (${image.Name}).`;
  }

  /** A dry run doesn't look at this. A subnet lies in one zone, and few zones have every type. */
  async #checkOffering(): Promise<void> {
    const { instanceType, region, subnet } = this.settings;
    const subnets = subnet
      ? await this.#client.send(new sdk.DescribeSubnetsCommand({ SubnetIds: [subnet] })).catch(failing)
      : null;
    const zone = subnets?.Subnets?.[0]?.AvailabilityZone;
    const Filters = [{ Name: 'instance-type', Values: [instanceType] }];
    const command = new sdk.DescribeInstanceTypeOfferingsCommand({ LocationType: 'availability-zone', Filters });
    const { InstanceTypeOfferings = [] } = await this.#client.send(command).catch(failing);
    const zones = InstanceTypeOfferings.map(({ Location }) => Location).sort();
    if (zones.length === 0)
      throw new ProviderError('refused', `${region} has no ${instanceType}. Set another region, or instance-type.`);
    if (zone && !zones.includes(zone)) {
      const remedy = `Set subnet to one in ${zones.join(', ')}.`;
      throw new ProviderError('refused', `${subnet} is in ${zone}, which has no ${instanceType}. ${remedy}`);
    }
  }

  #request(machine: NewMachine, { ImageId, RootDeviceName }: Image): RunInstancesRequest {
    const { instanceType, subnet, securityGroups, isSpot, diskGb, instanceTags } = this.settings;
    const tags = { ...instanceTags, Name: machine.name, [INSTALLATION_TAG]: this.context.installation };
    const Tags = Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
    return {
      ClientToken: machine.name,
      ImageId,
      InstanceType: instanceType as _InstanceType,
      MinCount: 1,
      MaxCount: 1,
      SubnetId: subnet ?? undefined,
      SecurityGroupIds: securityGroups.length > 0 ? securityGroups : undefined,
      UserData: Buffer.from(userData(machine, this.context.serverUrl)).toString('base64'),
      // By default it would only stop, and keep its disk.
      InstanceInitiatedShutdownBehavior: 'terminate',
      // It has no role. The service stays on since the user data comes from there, but no container is one hop away.
      MetadataOptions: { HttpTokens: 'required', HttpPutResponseHopLimit: 1, HttpProtocolIpv6: 'disabled' },
      BlockDeviceMappings: [
        {
          DeviceName: RootDeviceName,
          Ebs: { VolumeSize: diskGb, VolumeType: 'gp3', Encrypted: true, DeleteOnTermination: true },
        },
      ],
      InstanceMarketOptions: isSpot
        ? {
            MarketType: 'spot',
            SpotOptions: { SpotInstanceType: 'one-time', InstanceInterruptionBehavior: 'terminate' },
          }
        : undefined,
      TagSpecifications: [
        { ResourceType: 'instance', Tags },
        { ResourceType: 'volume', Tags },
      ],
    };
  }

  async #image(): Promise<Image> {
    const { image, architecture, region } = this.settings;
    const name = `debian-13-${architecture === 'x64' ? 'amd64' : architecture}-2*`;
    // Anyone may publish an image of that name, so its owner is named too.
    const wanted = image
      ? { ImageIds: [image] }
      : { Owners: [DEBIAN_ACCOUNT], Filters: [{ Name: 'name', Values: [name] }] };
    const { Images = [] } = await this.#client.send(new sdk.DescribeImagesCommand(wanted)).catch(failing);
    const [latest] = Images.toSorted((a, b) => (b.CreationDate ?? '').localeCompare(a.CreationDate ?? ''));
    if (!latest)
      throw new ProviderError('refused', `${region} has no image ${image ?? name}. Set image to one that it has.`);
    if (latest.Architecture !== (architecture === 'x64' ? 'x86_64' : architecture))
      throw new ProviderError(
        'refused',
        `The image ${latest.ImageId} is for ${latest.Architecture}, not ${architecture}.`,
      );
    return latest;
  }

  async #find(name: string | null): Promise<ListedMachine[]> {
    const Filters = [
      { Name: `tag:${INSTALLATION_TAG}`, Values: [this.context.installation] },
      ...(name === null ? [] : [{ Name: 'tag:Name', Values: [name] }]),
    ];
    const found: Instance[] = [];
    try {
      for await (const page of sdk.paginateDescribeInstances({ client: this.#client, pageSize: 1000 }, { Filters }))
        found.push(...(page.Reservations ?? []).flatMap(({ Instances }) => Instances ?? []));
    } catch (error) {
      failing(error);
    }
    return found.map(toListed);
  }
}

function toListed({ InstanceId, Tags, State, StateReason }: Instance): ListedMachine {
  const state = State?.Name;
  const isRunning = state === 'pending' || state === 'running';
  return {
    name: Tags?.find(({ Key }) => Key === 'Name')?.Value ?? '',
    id: InstanceId ?? null,
    state: isRunning ? 'running' : RECLAIMED.test(StateReason?.Code ?? '') ? 'reclaimed' : 'stopped',
    isGone: state === 'shutting-down' || state === 'terminated',
  };
}
